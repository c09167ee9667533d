import { RE2JS } from 're2js';
import { compareText, memo, sum } from '../../common/collections.js';
import { badInput, messageOf } from '../../common/errors.js';
import { didYouMean } from '../../common/suggestions.js';
import { looseQuantityOf, quantityOf } from '../rdf/quantity.js';
import { isLiteral, literalOf, numberOf, textOf, type Term, type Value } from '../rdf/term.js';
import type { Argument, Call } from './call.js';

interface BuiltIn {
  /** The fewest and the most inputs. */
  readonly inputs: readonly [number, number];
  /** Either it gives the value of its first argument from the others, or it tests them all. */
  readonly gives?: (...inputs: Term[]) => Value | undefined;
  readonly holds?: (...inputs: Term[]) => boolean;
}

/** Negative, zero or positive; NaN where the two have no order. */
function order(a: Term, b: Term): number {
  const x = looseQuantityOf(a);
  const y = looseQuantityOf(b);
  if (x || y) return x && y && x.kind === y.kind ? x.value - y.value : NaN;
  return isLiteral(a) && isLiteral(b) ? compareText(textOf(a), textOf(b)) : NaN;
}

/** 4 equals 4.0, while the texts "007" and "7" differ. */
export function areEqual(a: Term, b: Term): boolean {
  if (a === b) return true;
  if (!isLiteral(a) || !isLiteral(b)) return false;
  return quantityOf(a) || quantityOf(b) ? order(a, b) === 0 : textOf(a) === textOf(b);
}

const comparison = (test: (sign: number) => boolean): BuiltIn => ({
  inputs: [2, 2],
  holds: (a, b) => test(order(a, b)),
});

const arithmetic = (fewest: number, most: number, compute: (...numbers: number[]) => number): BuiltIn => ({
  inputs: [fewest, most],
  gives(...inputs) {
    const numbers = inputs.map((input) => numberOf(input) ?? NaN);
    const result = compute(...numbers);
    if (!Number.isFinite(result) || numbers.some(Number.isNaN)) return undefined;
    // 0.1 + 0.2 is 0.3 to whoever wrote them as decimals.
    return Number.isInteger(result) ? result : Number(result.toPrecision(15));
  },
});

const textTest = (most: number, test: (...texts: string[]) => boolean): BuiltIn => ({
  inputs: [2, most],
  holds: (...inputs) => test(...inputs.map(textOf)),
});

const textual = (fewest: number, most: number, compute: (...texts: string[]) => Value): BuiltIn => ({
  inputs: [fewest, most],
  gives: (...inputs) => compute(...inputs.map(textOf)),
});

const patterns = new Map<string, RE2JS>();

/** RE2 takes linear time, so no pattern can hold the server up. */
const patternOf = (source: string, flags = '') =>
  memo(patterns, `${flags}/${source}`, () => RE2JS.compile(flags ? `(?${flags})${source}` : source));

/** XPath counts characters from 1. */
const substring = (text: string, start: string, length = 'Infinity') =>
  [...text]
    .filter(
      (_, n) => n + 1 >= Math.round(Number(start)) && n + 1 < Math.round(Number(start)) + Math.round(Number(length)),
    )
    .join('');

const BUILT_INS = new Map<string, BuiltIn>(
  Object.entries({
    equal: { inputs: [2, 2], holds: areEqual },
    notEqual: { inputs: [2, 2], holds: (a, b) => !areEqual(a, b) },
    lessThan: comparison((sign) => sign < 0),
    lessThanOrEqual: comparison((sign) => sign <= 0),
    greaterThan: comparison((sign) => sign > 0),
    greaterThanOrEqual: comparison((sign) => sign >= 0),

    add: arithmetic(2, Infinity, (...numbers) => sum(numbers)),
    subtract: arithmetic(2, 2, (a, b) => a - b),
    multiply: arithmetic(2, Infinity, (...numbers) => numbers.reduce((a, b) => a * b)),
    divide: arithmetic(2, 2, (a, b) => a / b),
    integerDivide: arithmetic(2, 2, (a, b) => Math.trunc(a / b)),
    mod: arithmetic(2, 2, (a, b) => a % b),
    pow: arithmetic(2, 2, Math.pow),
    unaryPlus: arithmetic(1, 1, (a) => a),
    unaryMinus: arithmetic(1, 1, (a) => -a),
    abs: arithmetic(1, 1, Math.abs),
    ceiling: arithmetic(1, 1, Math.ceil),
    floor: arithmetic(1, 1, Math.floor),
    round: arithmetic(1, 1, Math.round),

    stringEqualIgnoreCase: textTest(2, (a, b) => a.toLowerCase() === b.toLowerCase()),
    contains: textTest(2, (text, part) => text.includes(part)),
    containsIgnoreCase: textTest(2, (text, part) => text.toLowerCase().includes(part.toLowerCase())),
    startsWith: textTest(2, (text, part) => text.startsWith(part)),
    endsWith: textTest(2, (text, part) => text.endsWith(part)),
    matches: textTest(3, (text, pattern, flags) => patternOf(pattern, flags).matcher(text).find()),
    replace: textual(3, 4, (text, pattern, by, flags) => patternOf(pattern, flags).matcher(text).replaceAll(by)),
    stringConcat: textual(1, Infinity, (...texts) => texts.join('')),
    stringLength: textual(1, 1, (text) => [...text].length),
    substring: textual(2, 3, substring),
    substringBefore: textual(2, 2, (text, part) => text.slice(0, Math.max(0, text.indexOf(part)))),
    substringAfter: textual(2, 2, (text, part) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : '',
    ),
    normalizeSpace: textual(1, 1, (text) => text.trim().replace(/\s+/g, ' ')),
    upperCase: textual(1, 1, (text) => text.toUpperCase()),
    lowerCase: textual(1, 1, (text) => text.toLowerCase()),
  } satisfies Record<string, BuiltIn>),
);

export const isBuiltIn = (name: string): boolean => BUILT_INS.has(name);

export const givesValue = (name: string): boolean => BUILT_INS.get(name)?.gives !== undefined;

function checkPattern(parts: readonly Argument[]): void {
  const [source, flags] = parts.map((part) => {
    if (!('term' in part) || !isLiteral(part.term))
      throw badInput('a pattern and its flags must be written out in quotes');
    return textOf(part.term);
  });
  try {
    patternOf(source, flags);
  } catch (error) {
    throw badInput(messageOf(error));
  }
}

export function checkCall({ builtIn, args }: Call): void {
  const known = BUILT_INS.get(builtIn);
  if (!known) throw badInput(`the built-in swrlb:${builtIn} is not supported.${didYouMean(builtIn, BUILT_INS.keys())}`);
  const [fewest, most] = known.inputs.map((count) => count + Number(givesValue(builtIn)));
  if (args.length < fewest || args.length > most) {
    const count = most === fewest ? fewest : most === Infinity ? `at least ${fewest}` : `${fewest} or ${most}`;
    throw badInput(`swrlb:${builtIn} takes ${count} arguments, not ${args.length}`);
  }
  if (builtIn === 'matches') checkPattern(args.slice(1));
  if (builtIn === 'replace') checkPattern([args[2], ...args.slice(4)]);
}

/** Undefined where the inputs have no such value, as for a division by zero. */
export function valueBy(builtIn: string, inputs: readonly Term[]): Term | undefined {
  const value = BUILT_INS.get(builtIn)?.gives?.(...inputs);
  return value === undefined ? undefined : literalOf(value);
}

export function holds(builtIn: string, args: readonly Term[]): boolean {
  const test = BUILT_INS.get(builtIn)?.holds;
  if (test) return test(...args);
  const value = valueBy(builtIn, args.slice(1));
  return value !== undefined && areEqual(args[0], value);
}
