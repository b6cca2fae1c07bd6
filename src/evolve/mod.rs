//! The genetic algorithm, generic over genome, operators and fitness.
