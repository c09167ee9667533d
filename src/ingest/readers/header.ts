type Rows = readonly (readonly string[])[];

/** How many records are looked at to find the header. */
export const SAMPLE_SIZE = 60;

export interface Header {
  readonly position: number;
  /** The share of the later records that are as wide. */
  readonly fit: number;
}

const filled = (cells: readonly string[]) => cells.filter(Boolean).length;

/** The first record with a name over every column that the others use. Only the first column may lack one, as an index does. */
function likeliestHeader(records: Rows): Header | undefined {
  const rows = records.filter(filled);
  const tally = (width: number) => rows.filter(({ length }) => length === width).length;
  const width = rows
    .map(({ length }) => length)
    .sort((a, b) => tally(b) - tally(a) || b - a)
    .at(0);
  const wide = rows.filter(({ length }) => length >= (width ?? 0));
  const covers = (names: readonly string[]) =>
    wide.every(
      (cells) =>
        cells.length > names.length || cells.every((cell, n) => !cell || names[n] || (n === 0 && filled(names) > 1)),
    );
  const isTitle = (cells: readonly string[]) => filled(cells) <= Math.max(...wide.map(filled)) / 2;
  // A header that leaves one column unnamed still comes before a full row of data.
  const header = wide.find((cells) => covers(cells) || (!isTitle(cells) && filled(cells) > 2));
  if (!header) return undefined;
  const later = rows.slice(rows.indexOf(header) + 1);
  return {
    position: records.indexOf(header),
    fit: later.filter(({ length }) => length === header.length).length / later.length || 0,
  };
}

/** Of several ways to split the same lines, the one that gives a table. `isWanted` knows a header by its names. */
export function findHeader<T extends { readonly records: Rows }>(
  readings: readonly T[],
  isWanted: (cells: readonly string[]) => boolean,
): (T & { readonly position: number }) | undefined {
  const named = readings
    .map((reading) => ({ ...reading, position: reading.records.findIndex(isWanted) }))
    .filter(({ position }) => position >= 0);
  if (named.length > 0) return named.reduce((a, b) => (b.position < a.position ? b : a));
  const shaped = readings.flatMap((reading) =>
    [likeliestHeader(reading.records) ?? []]
      .flat()
      .map((header) => ({ ...reading, ...header, width: reading.records[header.position].length })),
  );
  return shaped
    .sort(
      (a, b) =>
        Number(b.width > 1) - Number(a.width > 1) || b.fit - a.fit || a.position - b.position || b.width - a.width,
    )
    .at(0);
}
