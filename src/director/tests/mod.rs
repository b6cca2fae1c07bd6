mod files;
mod offers;
mod rules;

use super::*;
use crate::random;

const FIGHTER: Regiments = Regiments::new(0.9, 0.2, 0.1);

fn director(pool: &Pool, options: Options, player: Regiments, seed: u64) -> Director {
    let mut director = Director::new(pool.clone(), options, seed).unwrap();
    director.set_player(player).unwrap();
    director
}

fn random_pool(quests: usize, seed: u64) -> Pool {
    synthetic::Spread::Random.pool(quests, &mut random::stream(seed, "pool", 0)).unwrap()
}

fn example() -> Pool {
    Pool::parse(include_str!("../../../examples/lantern-ford.json")).unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: crate::Result<T>, phrases: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::Input);
    for phrase in phrases {
        assert!(error.to_string().contains(phrase), "no `{phrase}` in: {error}");
    }
}
