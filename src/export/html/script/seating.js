// Where the relationship map puts everyone. Each name has a row to itself, so no two can overlap.

import { grouped } from "./book.js";

/** @typedef {Point & { side: number }} Seat `side` is -1 for a name written leftwards, and 1 for rightwards */
/** @typedef {{ width: number, height: number, seats: Map<Character, Seat>, handle: (from: Seat, to: Seat) => Point }} Plan */

const ROW = 29;
const HOUSE_GAP = 0.45;

/**
 * Keeps houses together, and puts those who are tied near each other so that fewer lines cross.
 * @param {Character[]} people
 * @param {[Character, Character][]} pairs
 */
export function seatingOrder(people, pairs) {
  const houses = [...grouped(people, (person) => [person.house ?? ` ${person.id}`]).values()];
  const length = () => {
    const places = new Map(houses.flat().map((person, place) => [person, place]));
    return pairs.reduce((sum, [one, other]) => {
      const apart = Math.abs((places.get(one) ?? 0) - (places.get(other) ?? 0));
      return sum + Math.min(apart, people.length - apart);
    }, 0);
  };
  let best = length();
  /** @param {unknown[]} row */
  const improve = (row) => {
    for (let from = 0; from < row.length; from++) {
      for (let to = 0; to < row.length; to++) {
        row.splice(to, 0, ...row.splice(from, 1));
        const moved = length();
        if (moved < best) best = moved;
        else row.splice(from, 0, ...row.splice(to, 1));
      }
    }
  };
  for (let round = 0; round < 2; round++) [houses, ...houses].forEach(improve);
  return houses.flat();
}

/** Each one's distance down a column, with a gap between houses. @param {Character[]} column */
function rowsOf(column) {
  let row = -1;
  return column.map((person, place) => (row += place > 0 && person.house !== column[place - 1].house ? 1 + HOUSE_GAP : 1) * ROW);
}

/** Two facing arcs, with the lines between them. @param {Character[]} order @returns {Plan} */
export function ringPlan(order) {
  const half = Math.ceil(order.length / 2);
  const columns = [order.slice(0, half), order.slice(half).reverse()];
  const rows = columns.map(rowsOf);
  const span = Math.max(...rows.flat(), 8 * ROW);
  const [width, height] = [820, span + 2 * ROW];
  const centre = { x: width / 2, y: height / 2 };
  /** @type {Plan["seats"]} */
  const seats = new Map();
  columns.forEach((column, which) => column.forEach((person, place) => {
    const side = which ? -1 : 1;
    const rise = column.length > 1 ? (2 * rows[which][place]) / rows[which][column.length - 1] - 1 : 0;
    seats.set(person, { side, x: centre.x + side * 230 * Math.sqrt(1 - 0.88 * rise ** 2), y: centre.y + (rise * span) / 2 });
  }));
  return { width, height, seats, handle: (from, to) => {
    // Near neighbours get a shallow curve, which leaves the middle to the lines that must cross it.
    const pull = Math.min(0.55, 0.05 + Math.hypot(from.x - to.x, from.y - to.y) / 800);
    return { x: from.x + (centre.x - from.x) * pull, y: from.y + (centre.y - from.y) * pull };
  } };
}

/** One column for a phone, with the lines as arcs beside it. @param {Character[]} order @returns {Plan} */
export function columnPlan(order) {
  const rows = rowsOf(order);
  const height = rows[rows.length - 1] + ROW;
  return {
    width: 360,
    height,
    seats: new Map(order.map((person, place) => [person, { side: -1, x: 160, y: rows[place] + ROW / 2 }])),
    handle: (from, to) => ({ x: from.x + 260 * (Math.abs(from.y - to.y) / height) ** 0.65, y: from.y }),
  };
}
