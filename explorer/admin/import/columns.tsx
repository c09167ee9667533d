import type { ColumnNames } from '../../../client/index.js';
import { Table } from '../../parts/table.js';

interface Column {
  readonly type?: string;
  readonly role?: string;
  readonly split?: string;
}

export interface EntityMapping {
  readonly as: 'items' | 'users';
  readonly layout?: string;
  readonly id: readonly string[] | null;
  readonly label?: string;
  readonly columns: Readonly<Record<string, Column>>;
}

export interface FeedbackMapping {
  readonly as: 'feedback';
  readonly layout?: string;
  readonly columns: Readonly<Partial<Record<keyof ColumnNames, readonly string[]>>>;
}

type Lines = readonly (readonly string[])[];

const TYPES = {
  text: 'Text',
  number: 'Number',
  date: 'Date',
  boolean: 'Yes or no',
  category: 'Category',
  resource: 'Link',
  item: 'An item',
  user: 'A user',
  ignore: 'Not read',
};
export const ROLES = {
  FEATURE: 'Reasons and filters',
  FILTER: 'Filters only',
  DISPLAY: 'Display only',
  PRIVATE: 'Admin only',
};
export const COLUMN_ROLES: Record<keyof ColumnNames, string> = {
  user: 'User',
  item: 'Item or topic',
  kind: 'Kind of event',
  rating: 'Rating',
  value: 'Count or weight',
  at: 'Time',
  order: 'Order number',
  amount: 'Cost of the line',
  price: 'Price of one',
  discount: 'Discount on the order',
  refunded: 'Refund on the order',
  device: 'Anonymous id',
  id: 'Event id',
  context: 'Context',
  label: 'Name of the item',
};

export const isClosed = ({ role, type }: Column): boolean => role === 'PRIVATE' || type === 'ignore';

const Select = ({
  name,
  value,
  choices,
  onChange,
}: {
  name: string;
  value: string;
  choices: Record<string, string>;
  onChange: (value: string) => void;
}) => (
  <select aria-label={name} value={value} onChange={({ target }) => onChange(target.value)}>
    {Object.entries({ ...choices, [value]: choices[value] ?? value }).map(([key, words]) => (
      <option key={key} value={key}>
        {words}
      </option>
    ))}
  </select>
);

const Sample = ({ name, lines: [header = [], ...rows] }: { name: string; lines: Lines }) => (
  <>
    {name} <small className="sample">{rows.map((cells) => cells[header.indexOf(name)]).find(Boolean)}</small>
  </>
);

/** How each column of a table of items or users is read, and a way to say otherwise. */
export function EntityColumns({
  mapping,
  lines,
  isPublic,
  onChange,
  onPublish,
}: {
  mapping: EntityMapping;
  lines: Lines;
  isPublic: (name: string) => boolean;
  onChange: (mapping: EntityMapping) => void;
  onPublish: (name: string, isPublic: boolean) => void;
}) {
  const isOfItems = mapping.as === 'items';
  const rows = Object.entries(mapping.columns).map(([name, column]) => {
    const change = (changes: Column) =>
      onChange({ ...mapping, columns: { ...mapping.columns, [name]: { ...column, ...changes } } });
    return [
      <Sample name={name} lines={lines} />,
      <Select
        name={`Type of ${name}`}
        value={column.type ?? ''}
        choices={TYPES}
        onChange={(type) => change({ type })}
      />,
      <Select
        name={`Use of ${name}`}
        value={column.role ?? 'FEATURE'}
        choices={ROLES}
        onChange={(role) => change({ role })}
      />,
      <input
        aria-label={`Split ${name} at`}
        size={2}
        value={column.split ?? ''}
        onChange={({ target }) => change({ split: target.value || undefined })}
      />,
      <input
        type="radio"
        name="id"
        aria-label={`${name} is the id`}
        checked={mapping.id?.[0] === name}
        onChange={() => onChange({ ...mapping, id: [name] })}
      />,
      <input
        type="radio"
        name="label"
        aria-label={`${name} is the label`}
        checked={mapping.label === name}
        onChange={() => onChange({ ...mapping, label: name })}
      />,
      ...(isOfItems
        ? [
            <input
              type="checkbox"
              aria-label={`${name} is public`}
              disabled={isClosed(column)}
              checked={!isClosed(column) && isPublic(name)}
              onChange={({ target }) => onPublish(name, target.checked)}
            />,
          ]
        : []),
    ];
  });
  return (
    <Table
      name="Columns"
      header={['Column', 'Type', 'Used for', 'Split at', 'Id', 'Label', ...(isOfItems ? ['Public'] : [])]}
      rows={rows}
    />
  );
}

/** What each column of any other table holds. `read` is absent until the server could read it. */
export function RoleColumns({
  lines,
  read,
  chosen,
  onChange,
}: {
  lines: Lines;
  read?: FeedbackMapping;
  chosen: ColumnNames;
  onChange: (chosen: ColumnNames) => void;
}) {
  const roles = Object.keys(COLUMN_ROLES) as (keyof ColumnNames)[];
  const rolesOf = (name: string) =>
    roles.filter((role) =>
      typeof chosen[role] === 'string' ? chosen[role] === name : read?.columns[role]?.includes(name),
    );
  const rows = lines[0].filter(Boolean).map((name) => [
    <Sample name={name} lines={lines} />,
    <Select
      name={`Use of ${name}`}
      value={rolesOf(name).at(0) ?? ''}
      choices={{ '': read ? 'Not read' : 'As its name suggests', ...COLUMN_ROLES }}
      onChange={(role) =>
        onChange({
          ...chosen,
          ...Object.fromEntries(rolesOf(name).map((old) => [old, ''])),
          ...(role && { [role]: name }),
        })
      }
    />,
  ]);
  return <Table name="Columns" header={['Column', 'Holds']} rows={rows} />;
}
