import { ID, InputType, Int, ObjectType, registerEnumType } from 'type-graphql';
import type { TableKind } from '../src/ingest/tables/options.js';
import type { FeedbackKind } from '../src/knowledge/definitions/feedback.js';
import { HOLD_REASONS, type HoldReason } from '../src/knowledge/definitions/import.js';
import {
  COLUMN_MEANINGS,
  COLUMN_ROLES,
  type DateOrder,
  type DecimalMark,
  type QuoteStyle,
  type RowMeaning,
} from '../src/knowledge/definitions/mapping.js';
import { SCALARS, withFields } from './declared.js';
import {
  DateOrderEnum,
  DecimalMarkEnum,
  FeedbackKindEnum,
  QuoteStyleEnum,
  RowMeaningEnum,
  TableKindEnum,
} from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { JsonScalar } from './scalars.js';

@InputType({ description: 'The header of each column of feedback. An empty one says that there is none.' })
@withFields(
  SCALARS,
  COLUMN_ROLES.map((name) => ({ name, type: 'String', description: `The column of ${COLUMN_MEANINGS[name]}.` })),
)
class ColumnNames {}

@InputType({ description: 'A file to read as `semrec import` would. A request has room for about 12 MB of it.' })
export class Upload {
  @Required(() => String, 'It names the source, and its extension tells the format.')
  name!: string;

  @Optional(() => String, 'Its bytes, for a file of up to 11 MB.')
  base64?: string;

  @Optional(() => ID, 'In place of `base64`: what `POST /admin/upload` answered when it was sent the file.')
  id?: string;

  @Optional(() => String, 'File it under this source. By default, under its name.')
  source?: string;

  @Optional(() => String, 'Read it as if it had this extension.')
  format?: string;

  @Optional(() => String, 'Which sheet of a workbook, or which list of a JSON file.')
  sheet?: string;

  @Optional(() => QuoteStyleEnum, 'How a quote inside a quoted cell is written.')
  quotes?: QuoteStyle;

  @Optional(() => Boolean, 'Take a row with too few cells to end in empty ones.')
  shortRows?: boolean;

  @Optional(() => ColumnNames, 'Which columns have the users, the items and so on.')
  columns?: ColumnNames;

  @Optional(() => [String], 'What words in the kind column mean, as `share=LIKE` or `search=SKIP`.')
  kindWord?: string[];

  @Optional(() => RowMeaningEnum, 'What a rating of 0, or an empty one, means.')
  unrated?: RowMeaning;

  @Optional(() => String, 'Put before each item’s id, where two catalogues number theirs alike.')
  itemPrefix?: string;

  @Optional(() => String, 'Offer the instances of this class. A table’s rows become such.')
  itemClass?: string;

  @Optional(() => TableKindEnum, 'What a table’s rows are. By default, its header tells.')
  as?: TableKind;

  @Optional(() => JsonScalar, 'How to read a table, as a preview gives it.')
  mapping?: unknown;

  @Optional(() => FeedbackKindEnum, 'For feedback that gives none.')
  kind?: FeedbackKind;

  @Optional(() => DateOrderEnum, 'How to read 01/02/2026.')
  dateOrder?: DateOrder;

  @Optional(() => DecimalMarkEnum, 'How to read 1,234 and 1.234.')
  decimalMark?: DecimalMark;

  @Optional(() => String, 'Of text that is not UTF-8, such as windows-1252.')
  encoding?: string;

  @Defaulted(() => Boolean, false, 'Report and skip bad lines.')
  skipInvalid!: boolean;

  @Defaulted(() => Boolean, false, 'Swap the source for this file, instead of adding to it.')
  replace!: boolean;

  @Defaulted(
    () => Boolean,
    false,
    'Go on where the file looks like a mistake, as when it would drop more than half of its source.',
  )
  force!: boolean;

  @Optional(() => [String], 'Columns or properties that users and the public are to read, whatever the mapping says.')
  publish?: string[];

  @Optional(() => [String], 'Those that they are not to read.')
  unpublish?: string[];

  @Optional(() => [String], 'Columns or properties whose values are from now on to hold no item back.')
  offerDespite?: string[];

  @Optional(() => [String], 'Undoes `offerDespite`.')
  holdBackBy?: string[];
}

@ObjectType({ description: 'How much a file holds.' })
class ReadCounts {
  @Required(() => Int, 'Of RDF or a taxonomy.')
  facts!: number;

  @Required(() => Int, 'Of a table of feedback.')
  events!: number;

  @Required(() => Int, 'Of any other table.')
  rows!: number;
}

@ObjectType({ description: 'What an import means for the catalogue and the users.' })
class ImportChanges {
  @Required(() => Int, 'Items or variants that the catalogue does not have yet.') newItems!: number;

  @Required(() => Int, 'Those that it has, and that the file describes.') knownItems!: number;

  @Required(() => Int, 'Users who are not known yet.') newUsers!: number;

  @Required(() => Int, 'Events on something that is not in the catalogue.') strayEvents!: number;
}

const HoldReasonEnum = Object.fromEntries(Object.keys(HOLD_REASONS).map((name) => [name, name]));
registerEnumType(HoldReasonEnum, {
  name: 'HoldReason',
  description: 'Why an item’s own facts keep it from being offered.',
  valuesConfig: Object.fromEntries(
    Object.entries(HOLD_REASONS).map(([name, words]) => [name, { description: `They are ${words}.` }]),
  ),
});

@ObjectType({ description: 'The items that one property keeps from being offered or read, for one reason.' })
class HeldBack {
  @Required(() => ID, 'As `offerDespite` takes it.') property!: string;

  @Required(() => HoldReasonEnum, 'What its values say of them.') reason!: HoldReason;

  @Required(() => Int, 'How many items and variants.') count!: number;

  @Required(() => Boolean, 'Whether the admin has them offered all the same.') isOverruled!: boolean;
}

@ObjectType({ description: 'How a file would be read, and the plan that `importFile` would carry out.' })
export class Preview {
  @Required(() => Int, 'New facts.')
  addedFacts!: number;

  @Required(() => Int, 'New events.')
  addedFeedback!: number;

  @Required(() => Int, 'Facts and events that would be dropped or superseded.')
  removed!: number;

  @Required(() => ReadCounts, 'How much it holds.')
  counts!: ReadCounts;

  @Required(() => [String], 'What was assumed, skipped or left absent.')
  notes!: string[];

  @Optional(() => JsonScalar, 'For a table of items, users or feedback. Change it, and send it with the file.')
  mapping?: object;

  @Required(() => [[String]], 'A header, and the first few rows, events or facts as they were read.')
  sample!: string[][];

  @Required(() => ImportChanges, 'What it would change.')
  changes!: ImportChanges;

  @Required(() => [String], 'Of the properties that it concerns, those that users and the public could read.')
  publicProperties!: string[];

  @Required(() => [String], 'Those that they could not.')
  unpublishedProperties!: string[];

  @Required(() => [String], 'For a table of items, the columns whose properties would be public.')
  publicColumns!: string[];

  @Required(() => [HeldBack], 'Its drafts, and what is withdrawn, expired or not yet published.')
  heldBack!: HeldBack[];

  @Required(() => Int, 'How many items are held back now, and would be on offer.')
  released!: number;
}

@ObjectType({ description: 'What an import changed.' })
export class ImportSummary {
  @Required(() => Int, 'New facts.')
  addedFacts!: number;

  @Required(() => Int, 'New events.')
  addedFeedback!: number;

  @Required(() => Int, 'Facts and events that were dropped or superseded.')
  removed!: number;

  @Required(() => Int, 'Lines that were not read.')
  skipped!: number;

  @Required(() => [String], 'Why, for the first 10,000.')
  skipReasons!: string[];

  @Required(() => [String], 'What was assumed.')
  notes!: string[];
}
