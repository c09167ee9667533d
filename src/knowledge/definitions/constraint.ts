import { badInput, quoted, SemrecError } from '../../common/errors.js';
import { DAY_MS } from '../../common/time.js';
import { looseQuantityOf, type Quantity } from '../rdf/quantity.js';
import { literalOf, type Value } from '../rdf/term.js';

export interface Area {
  readonly latitude: number;
  readonly longitude: number;
  readonly kilometres: number;
}

/** One value of the property must pass every test that is given. */
export interface Test {
  readonly property?: readonly string[];
  readonly oneOf?: readonly Value[];
  readonly min?: Value;
  readonly max?: Value;
  readonly within?: string;
  readonly contains?: string;
  readonly near?: Area;
  readonly exists?: boolean;
}

/** Everything given must hold. */
export interface Constraint extends Test {
  readonly all?: readonly Constraint[];
  readonly any?: readonly Constraint[];
  readonly not?: Constraint;
}

export interface Preference {
  readonly where: Constraint;
  readonly weight: number;
}

const MAX_WEIGHT = 1000;

export function checkBoostWeight(weight: number): void {
  if (!(Math.abs(weight) <= MAX_WEIGHT)) throw badInput(`a weight must be from -${MAX_WEIGHT} to ${MAX_WEIGHT}`);
}

export type RequirementRelation = 'AT_MOST' | 'AT_LEAST' | 'ONE_OF' | 'NONE_OF' | 'CONTAINS' | 'WITHIN';

/** How a property of users bears on items: "price is at most maxBudget". */
export interface Requirement {
  readonly userProperty: string;
  readonly itemProperty: readonly string[];
  readonly relation: RequirementRelation;
  /** Items of other classes pass. */
  readonly domain?: string;
}

/** Holds for everyone. */
export interface Policy {
  readonly name: string;
  readonly where: Constraint;
  readonly domain?: string;
}

const MAX_DEPTH = 10;
const MAX_PARTS = 100;
const MAX_CHAIN = 4;
const MAX_VALUES = 10_000;

const isGiven = (part: object) => Object.values(part).some((value) => value !== undefined);

/** The parts that must all hold. Each is a test, an `any` or a `not`. */
export function conjunctsOf({ all = [], any, not, ...test }: Constraint): Constraint[] {
  return [
    ...(isGiven(test) ? [test] : []),
    ...all.flatMap(conjunctsOf),
    ...(any ? [{ any }] : []),
    ...(not ? [{ not }] : []),
  ];
}

export const quantityIn = (value: Value): Quantity | undefined =>
  looseQuantityOf(literalOf(typeof value === 'string' ? value.trim() : value));

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: DAY_MS, w: 7 * DAY_MS };

/** Reads a time such as `now` or `now-30d`. */
function relativeTimeIn(value: Value): Quantity | undefined {
  const [whole, count = 0, unit = 'd'] =
    /^now(?:([+-]\d{1,6})([mhdw]))?$/.exec(String(value).replaceAll(' ', '')) ?? [];
  return whole ? { kind: 'time', value: Date.now() + Number(count) * UNIT_MS[unit] } : undefined;
}

/** A number, a date in ISO 8601, or a time relative to now. */
export function boundOf(value: Value): Quantity {
  const quantity = quantityIn(value) ?? relativeTimeIn(value);
  if (!quantity)
    throw badInput(`${quoted(String(value))} is neither a number nor a date such as 2026-03-14 or now-30d`);
  return quantity;
}

/** A day includes the whole of it. */
export function upperBoundOf(value: Value): Quantity {
  const bound = boundOf(value);
  const isDay = typeof value === 'string' && /^[+-]?\d{4,}-\d\d-\d\d$/.test(value.trim());
  return isDay ? { ...bound, value: bound.value + DAY_MS - 1 } : bound;
}

function checkTest({ property, exists, ...tests }: Test): void {
  const { oneOf, min, max, near } = tests;
  if (property && (property.length === 0 || property.length > MAX_CHAIN))
    throw badInput(`a property is one name, or a chain of up to ${MAX_CHAIN}`);
  if (property && exists === undefined && !isGiven(tests))
    throw badInput(`${quoted(property.join('/'))} needs a test, such as oneOf, min or exists`);
  if (!property && [oneOf, min, max, exists].some((test) => test !== undefined))
    throw badInput('oneOf, min, max and exists need a property');
  if (!property && Object.values(tests).filter((test) => test !== undefined).length > 1)
    throw badInput('without a property, give each test as a part of `all`');
  if (exists === false && isGiven(tests)) throw badInput('nothing can both lack a property and pass a test of it');
  if (oneOf && oneOf.length > MAX_VALUES)
    throw new SemrecError('LIMIT_EXCEEDED', `oneOf can have at most ${MAX_VALUES} values`);
  if (new Set([min, max].flatMap((bound) => (bound === undefined ? [] : boundOf(bound).kind))).size > 1)
    throw badInput('min and max must both be numbers, or both dates');
  if (near && !(Math.abs(near.latitude) <= 90 && Math.abs(near.longitude) <= 180 && near.kilometres >= 0))
    throw badInput('near needs a latitude within ±90, a longitude within ±180, and a distance that is not negative');
}

/** Checks the form of these, which share one limit on their size. */
export function checkConstraints(constraints: readonly Constraint[]): void {
  let parts = 0;
  const check = ({ all = [], any = [], not, ...test }: Constraint, depth: number) => {
    if (depth > MAX_DEPTH || ++parts > MAX_PARTS)
      throw new SemrecError('LIMIT_EXCEEDED', `constraints can have at most ${MAX_PARTS} parts, ${MAX_DEPTH} deep`);
    checkTest(test);
    for (const part of [...all, ...any, ...(not ? [not] : [])]) check(part, depth + 1);
  };
  for (const constraint of constraints) check(constraint, 1);
}

/** At any depth. */
export const testsIn = ({ all = [], any = [], not, ...test }: Constraint): Test[] => [
  test,
  ...[...all, ...any, ...(not ? [not] : [])].flatMap(testsIn),
];

export const hasTest = (constraint: Constraint): boolean => testsIn(constraint).some(isGiven);
