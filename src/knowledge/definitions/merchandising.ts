import { at, badInput } from '../../common/errors.js';
import { checkBoostWeight, checkConstraints, type Preference } from './constraint.js';
import { checkCount } from './limits.js';
import { checkLocalized, type Localized } from './localized.js';
import { spanOf, type Span } from './span.js';

interface Worded {
  /** What a customer reads in place of "Featured." */
  readonly reason?: readonly Localized[];
}

export interface PinRule extends Span, Worded {
  readonly item: string;
  /** From 1. */
  readonly place: number;
}

export interface BoostRule extends Span, Worded, Preference {}

export interface CapRule extends Span {
  readonly property: string;
  /** By default, each of its values. */
  readonly values?: readonly string[];
  readonly share: number;
}

/** What the shop wants of a scenario's lists, beside what suits the customer. */
export interface Merchandising {
  readonly pins?: readonly PinRule[];
  readonly boosts?: readonly BoostRule[];
  readonly caps?: readonly CapRule[];
}

const MOST = { pins: 100, boosts: 20, caps: 5 };

function checkEach<Rule extends Span & Worded>(
  name: keyof typeof MOST,
  rules: readonly Rule[] = [],
  check: (rule: Rule) => void,
) {
  checkCount(`the length of ${name}`, rules.length, MOST[name]);
  rules.forEach((rule, n) => at(`${name}[${n}]`, () => (spanOf(rule), checkLocalized(rule.reason), check(rule))));
}

export function checkMerchandising({ pins, boosts, caps }: Merchandising): void {
  checkEach('pins', pins, ({ place }) => {
    if (!(Number.isInteger(place) && place >= 1)) throw badInput('a place is counted from 1');
  });
  checkEach('boosts', boosts, ({ where, weight }) => (checkConstraints([where]), checkBoostWeight(weight)));
  checkEach('caps', caps, ({ share }) => {
    if (!(share > 0 && share <= 1)) throw badInput('a share must be over 0, and at most 1');
  });
}

export function inForce({ pins, boosts, caps }: Merchandising, time: number): Merchandising {
  const holds = (rule: Span) => spanOf(rule).first <= time && time <= spanOf(rule).last;
  return { pins: pins?.filter(holds), boosts: boosts?.filter(holds), caps: caps?.filter(holds) };
}
