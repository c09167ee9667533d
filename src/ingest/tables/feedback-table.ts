import { inBatches, memo } from '../../common/collections.js';
import { badInput, quoted } from '../../common/errors.js';
import { advised, remark, type Remark } from '../../common/remarks.js';
import {
  checkFeedback,
  FEEDBACK_KINDS,
  isTrade,
  type FeedbackEvent,
  type FeedbackKind,
} from '../../knowledge/definitions/feedback.js';
import type { Cancellation } from '../../knowledge/definitions/import.js';
import {
  COLUMN_ROLES,
  type ColumnRole,
  type FeedbackMapping,
  type RowMeaning,
} from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { guestOf } from '../../knowledge/definitions/visitor.js';
import { withoutFraction } from '../../knowledge/rdf/ids.js';
import { parseNumber } from '../../knowledge/rdf/term.js';
import { positionOf, type Table, type TableRow } from '../readers/table.js';
import { booleanIn, checkId, isAbsent, isNoQuantity } from './cells.js';
import { usersByDevice } from './devices.js';
import { sharesPaid } from './discounts.js';
import { usualKind } from './feedback-mapping.js';
import { isGuestName, isSumLabel, meaningOfWord, squeezed } from './names.js';
import { moneyIn, readNumber } from './numbers.js';
import { inParts, noteOf, type Parts } from './parts.js';
import { conditionTest } from './patterns.js';
import { exploded } from './reshaping.js';
import { Tally } from './tally.js';
import { timeReader } from './times.js';
import { unreadColumns } from './unread-columns.js';
import { ZeroRatings } from './zero-ratings.js';

type Cells = readonly string[];

function isRaised(cell: string): boolean {
  const flag = isNoQuantity(cell) ? false : (booleanIn(cell) ?? parseNumber(cell));
  if (flag === undefined)
    throw badInput(
      advised(`${quoted(cell)} is neither yes nor no`, remark`; if every row counts, give ${option('kind')}`),
    );
  return Boolean(flag);
}

/** Turns the rows of one table into events, and keeps what there is to remark. */
class FeedbackReader {
  /** By order and time. */
  readonly cancellations = new Map<string, Cancellation>();
  /** By item. */
  readonly labels = new Map<string, string>();
  readonly zeros = new ZeroRatings();
  readonly #positions: Record<ColumnRole, number[]>;
  /** The order's own columns, which its later lines may leave empty. */
  readonly #ofOrder: number[][];
  readonly #flags: { position: number; kind: FeedbackKind }[];
  readonly #usualKind?: FeedbackKind;
  readonly #meanings: Map<string, RowMeaning>;
  readonly #words = new Map<string, RowMeaning>();
  readonly #readTime: (cell: string) => number;
  readonly #isCancelled: (cells: Cells) => boolean;
  readonly #pairsById = new Map<string, string>();
  readonly #passedOver = new Tally();
  readonly #counts = { guests: 0, returns: 0, unpriced: 0 };
  /** By order: which of a tracker's events first told of it. */
  readonly #firstReports = new Map<string, string>();
  #previous: Cells = [];

  constructor(
    private readonly table: Table,
    private readonly mapping: FeedbackMapping,
    private readonly usersByDevice: ReadonlyMap<string, string>,
    private readonly sharesPaid: ReadonlyMap<string, number>,
  ) {
    const { header } = table;
    const { columns, flags = {}, words = {}, cancelled = [] } = mapping;
    const positionsOf = (names: Cells = []) => names.map((name) => positionOf(header, name)).filter((n) => n >= 0);
    const positions = Object.fromEntries(COLUMN_ROLES.map((role) => [role, positionsOf(columns[role])]));
    this.#positions = positions as Record<ColumnRole, number[]>;
    const statuses = positionsOf(cancelled.flatMap(Object.keys)).map((position) => [position]);
    this.#ofOrder = [positions.order, positions.user, positions.at, positions.kind, ...statuses].filter(
      ({ length }) => length > 0,
    );
    this.#flags = Object.entries(flags).map(([name, kind]) => ({ position: positionOf(header, name), kind }));
    this.#usualKind = usualKind(header, mapping);
    this.#meanings = new Map(
      Object.entries(words).map(([word, meaning]) => [word === '*' ? word : squeezed(word), meaning]),
    );
    this.#readTime = timeReader(mapping.dateOrder);
    this.#isCancelled = conditionTest(header, cancelled);
  }

  /** A customer may be called Total, but then has an item. */
  readonly isSum = ({ cells }: TableRow): boolean => {
    const item = this.#cell(cells, 'item');
    return !item || (isSumLabel(item) && !this.#cell(cells, 'user'));
  };

  readonly read = (row: TableRow): FeedbackEvent[] => {
    const cells = (this.#previous = this.#withItsOrder(row.cells));
    const word = this.#cell(cells, 'kind');
    const meanings = this.#meaningsOf(cells, word);
    if (meanings[0] === 'SKIP') return this.#passOver(`of the kind ${quoted(word)}`);

    const item = checkId(this.#cell(cells, 'item'));
    const order = withoutFraction(checkId(this.#cell(cells, 'order'))) || undefined;
    const time = this.#cell(cells, 'at');
    const at = isNoQuantity(time) || time === '0' ? undefined : this.#readTime(time);
    if (!item && order && meanings[0] === 'RETURN') {
      this.#cancel(cells, order, at);
      return [];
    }
    if (!item && this.#meanings.has('*')) return this.#passOver('without an item');
    const user = this.#userOf(cells, order);
    if (!item) throw badInput('the item is missing');
    if (order && meanings[0] === 'CONSUME') {
      if (this.#isRepeated(`${user}\n${order}`, time, row.line)) return this.#passOver('that repeat a purchase');
      if (!word && this.#refunded(cells) && !this.#isCancelled(cells)) this.#cancel(cells, order, at);
    }
    const id = this.#cell(cells, 'id');
    if (id) this.#checkEventId(id, `${user}\n${item}`);

    const context = this.#cell(cells, 'context') || undefined;
    const events = meanings
      .flatMap((meaning) => this.#actionsOf(cells, meaning, row.line))
      .map(([kind, value], n) =>
        checkFeedback({
          user,
          item: (this.mapping.itemPrefix ?? '') + item,
          kind,
          value,
          at,
          context,
          id: (n > 0 && id ? `${id}/${kind}` : id) || undefined,
          order,
          amount: isTrade(kind) ? this.#amountOf(cells, kind, value) : undefined,
        }),
      );
    // The line of a return often says what was wrong, in place of the name.
    const label = events.at(0)?.kind === 'RETURN' ? '' : this.#cell(cells, 'label');
    if (label && events.length > 0 && !this.labels.has(events[0].item) && !isAbsent(label))
      this.labels.set(events[0].item, label);
    return events;
  };

  *notes(): Generator<Remark | string> {
    const { guests, returns, unpriced } = this.#counts;
    const unread = this.mapping.layout ? [] : unreadColumns(this.table.header, this.mapping);
    if (unread.length > 0) yield `did not read the columns ${unread.map(quoted).join(', ')}`;
    for (const [name, kind] of Object.entries(this.mapping.flags ?? {}))
      yield `read a ${kind} from each row in which ${quoted(name)} holds`;
    if (this.#usualKind && !this.mapping.kind)
      yield advised(`read every row as ${this.#usualKind}`, remark`; ${option('kind')} says otherwise`);
    if (guests > 0) yield `lines without a customer, whose orders are kept as guests' baskets: ${guests}`;
    if (returns > 0) yield `lines that were returned or cancelled, and take their purchases back: ${returns}`;
    if (unpriced > 0)
      yield advised(
        `sums of money that could not be read, and add nothing to revenue: ${unpriced}`,
        remark`; ${option('decimalMark')} may help`,
      );
    if (this.usersByDevice.size > 0) yield `anonymous ids that were joined to their users: ${this.usersByDevice.size}`;
    if (this.#passedOver.size > 0) yield `passed over rows ${this.#passedOver.toString()}`;
  }

  #first(cells: Cells, positions: readonly number[]): string {
    for (const position of positions)
      if (cells[position] && !this.mapping.absent?.includes(cells[position])) return cells[position];
    return '';
  }

  #cell(cells: Cells, role: ColumnRole): string {
    return this.#first(cells, this.#positions[role]);
  }

  #number(cells: Cells, role: ColumnRole): number | undefined {
    const cell = this.#cell(cells, role);
    return isNoQuantity(cell) ? undefined : readNumber(cell, this.table.separator, this.mapping.decimalMark);
  }

  /** Only experiments read money, so a sum that cannot be read does not keep its purchase out. */
  #money(cells: Cells, role: ColumnRole): number | undefined {
    const cell = this.#cell(cells, role);
    if (isNoQuantity(cell)) return undefined;
    const money = moneyIn(cell, this.table.separator, this.mapping.decimalMark);
    if (money === undefined) this.#counts.unpriced++;
    return money;
  }

  #amountOf(cells: Cells, kind: FeedbackKind, units = 1): number | undefined {
    const listed = this.#money(cells, 'amount') ?? (this.#money(cells, 'price') ?? 0) * units;
    const amount = listed && listed * (this.sharesPaid.get(this.#cell(cells, 'order')) ?? 1);
    return (kind === 'RETURN' ? Math.abs(amount) : Math.max(0, amount)) || undefined;
  }

  /** Without prices, nothing tells a partial refund from a whole one. */
  #refunded(cells: Cells): number | undefined {
    const isPriced = this.#cell(cells, 'amount') || this.#cell(cells, 'price') || !this.#cell(cells, 'item');
    return isPriced ? Math.abs(this.#money(cells, 'refunded') ?? 0) || undefined : undefined;
  }

  #cancel(cells: Cells, order: string, at?: number): void {
    const user = this.#cell(cells, 'user') || undefined;
    this.cancellations.set(`${user} ${order} ${at}`, { order, user, at, amount: this.#refunded(cells) });
  }

  /** A tracker tells of an order again whenever its last page is loaded. The lines of one report share a record or a time. */
  #isRepeated(order: string, time: string, line: number): boolean {
    if (this.#positions.device.length === 0) return false;
    const report = this.table.lists?.includes(this.mapping.each ?? '') ? String(line) : time;
    return memo(this.#firstReports, order, () => report) !== report;
  }

  #passOver(why: string): [] {
    this.#passedOver.add(why);
    return [];
  }

  /** A line goes on with the order above it where it has that one's number, or neither number, customer nor time. */
  #withItsOrder(cells: Cells): Cells {
    const previous = this.#previous;
    const order = this.#cell(cells, 'order');
    const above = this.#cell(previous, 'order');
    if (!above || (order ? order !== above : this.#cell(cells, 'user') || this.#cell(cells, 'at'))) return cells;
    const filled = [...cells];
    for (const positions of this.#ofOrder)
      if (!this.#first(cells, positions)) for (const position of positions) filled[position] = previous[position];
    return filled;
  }

  #userOf(cells: Cells, order?: string): string {
    const user = checkId(this.#cell(cells, 'user'));
    if (!isAbsent(user) && !(order && isGuestName(user))) return this.usersByDevice.get(user) ?? user;
    // Without their orders, all guests would be one person.
    if (!order)
      throw badInput(
        advised(
          `the user is ${user ? quoted(user) : 'missing'}`,
          remark`; ${option('skipInvalid')} leaves such rows out`,
        ),
      );
    this.#counts.guests++;
    return guestOf(order);
  }

  #meaningsOf(cells: Cells, word: string): RowMeaning[] {
    if (this.#flags.length > 0)
      return this.#flags.filter(({ position }) => isRaised(cells[position] ?? '')).map(({ kind }) => kind);
    if (!word && this.#usualKind) return [this.#usualKind];
    return [this.#words.get(word) ?? memo(this.#words, word, () => this.#meaningOf(word))];
  }

  #meaningOf(word: string): RowMeaning {
    const meaning = this.#meanings.get(squeezed(word)) ?? this.#meanings.get('*') ?? meaningOfWord(word);
    if (meaning) return meaning;
    if (!word) throw badInput('the kind is missing');
    throw badInput(
      advised(
        `${quoted(word)} is not one of the kinds ${FEEDBACK_KINDS.join(', ')}`,
        remark`; say what it is with ${option('kindWord', `${word}=VIEW`)}, or =SKIP`,
      ),
    );
  }

  /** A purchase may come with a rating beside it, or have been cancelled since. */
  #actionsOf(cells: Cells, kind: RowMeaning, line: number): [kind: FeedbackKind, value?: number][] {
    if (kind === 'SKIP') return [];
    const value = this.mapping.valueFor?.includes(kind) === false ? undefined : this.#number(cells, 'value');
    const rating = this.#number(cells, 'rating');
    if (kind === 'RATING') return this.#ratingOf(this.#positions.rating.length > 0 ? rating : value, line);
    if (kind === 'RETURN' || (kind === 'CONSUME' && (value ?? 1) < 0)) {
      this.#counts.returns++;
      return [['RETURN', value && Math.abs(value)]];
    }
    const actions: [FeedbackKind, number?][] = [[kind, value]];
    if (kind === 'CONSUME' && this.#isCancelled(cells)) actions.push(...this.#actionsOf(cells, 'RETURN', line));
    else if (kind === 'CONSUME' && rating) actions.push(['RATING', rating]);
    return actions;
  }

  #ratingOf(rating: number | undefined, line: number): [kind: FeedbackKind, value?: number][] {
    const { unrated } = this.mapping;
    const hasColumn = this.#positions.rating.length + this.#positions.value.length > 0;
    if (rating !== undefined && !unrated) this.zeros.add(rating, line);
    if (rating || !hasColumn || (rating === 0 && (unrated ?? 'RATING') === 'RATING')) return [['RATING', rating]];
    return unrated && unrated !== 'SKIP' && unrated !== 'RATING' ? [[unrated]] : this.#passOver('without a rating');
  }

  #checkEventId(id: string, pair: string): void {
    if ((this.#pairsById.get(id) ?? pair) !== pair)
      throw badInput(
        advised(
          `the id ${quoted(id)} was used for another user or item`,
          remark`; if these are not event ids, add ${option('columns.id', '')}`,
        ),
      );
    this.#pairsById.set(id, pair);
  }
}

export async function* readFeedback(whole: Table, mapping: FeedbackMapping): Parts {
  const table = exploded(whole, mapping.each);
  const joins = await usersByDevice(whole, mapping);
  const reader = new FeedbackReader(table, mapping, joins, await sharesPaid(table, mapping));
  yield { type: 'mapping', mapping, whole: mapping };
  yield* inParts(table, reader.read, (events) => ({ type: 'feedback', events }), reader.isSum);
  reader.zeros.check();
  for (const labels of inBatches(reader.labels, 1000)) yield { type: 'labels', labels };
  if (reader.cancellations.size > 0) yield { type: 'cancellations', cancellations: [...reader.cancellations.values()] };
  for (const some of inBatches(joins, 200)) yield { type: 'joins', joins: some };
  for (const note of reader.notes()) yield noteOf(note);
}
