import { describe, expect, it } from 'vitest';
import { readFiles } from '../src/ingest/importing/files.js';
import { timeReader } from '../src/ingest/tables/times.js';
import { filesWith } from './support/folders.js';

async function eventsOf(text, options = {}) {
  const events = [];
  for await (const part of await readFiles(filesWith({ 'f.csv': text }), options))
    if (part.type === 'feedback') events.push(...part.events);
  return events;
}

const RATINGS = [
  { user: '007', item: 'a, b', kind: 'RATING', value: 4.5 },
  { user: '8', item: 'c', kind: 'RATING', value: 2 },
];

describe('a feedback table', () => {
  it.each([
    ['as the manual shows it', 'user,item,kind,value\n007,"a, b",RATING,4.5\n8,c,RATING,2\n'],
    ['with semicolons and decimal commas', 'user;item;kind;value\r\n007;a, b;rating;4,5\r\n8;c;Rated;2\r\n'],
    ['with tabs and empty cells', 'user\tnote\titem\trating\n007\t\ta, b\t4.5\n8\t\tc\t2'],
    [
      'under a title, with empty rows',
      '\ufeffRatings, 3" high\n\nUser ID,Movie ID,Rating\n,,\n007,"a, b",4.5\n\n8,c,2\n\n',
    ],
    [
      'with spaces, old Mac line ends and a repeated header',
      'user, item, stars\r007, "a, b", 4.5 \ruser, item, stars\r8 , c, 2',
    ],
  ])('is read %s', async (_name, text) => expect(await eventsOf(text)).toEqual(RATINGS));

  it('reads an orders export as it is, or by flags', async () => {
    const expected = [{ user: 'c1', item: 's1', kind: 'CONSUME', value: 3 }];
    expect(await eventsOf('customer_id,sku,quantity,colour\nc1,s1,3,red')).toEqual(expected);
    expect(
      await eventsOf('wer,was,wieviel\nc1,s1,3', {
        columns: { user: 'Wer', item: 'was', value: 'wieviel' },
        kind: 'CONSUME',
      }),
    ).toEqual(expected);
  });

  it.each([
    ['a,b\n1,2', /:1: no header names a user and an item column.*--user-column/],
    [
      'user,sku,product_id\n1,2,3',
      /:1: "sku" and "product_id" could each be the item column; choose with --item-column/,
    ],
    ['user,item,value\n1,2,3', /:1: the values could be ratings or counts/],
    ['user,item,kind\n1,2,LIKE\n1,2,LOVE', /:3: "LOVE" is not one of the kinds/],
    ['user,item,kind\n1,"two\nlines",LIKE\n1,2,RATING', /:4: a RATING needs a value/],
    ['user,item,kind,value\n1,2,VIEW,-1', /:2: a VIEW cannot count -1 times/],
    ['user,item,quantity\n1,2,"1,234"', /:2: "1,234" could be 1234 or 1.234; say which with --decimal-mark/],
    ['user;item;quantity\n1;2;1.234', /could be 1.234 or 1234/],
    ['user,item,rating\n1,2,4,5', /:2: the row has 4 cells and the header 3/],
    ['user,item,at\n1,2,01/02/2026', /:2: .*--date-order/],
    ['user,item,at\n1,2,2026-02-30', /:2: "2026-02-30" is not a date/],
    ['user,item,at\n1,2,202603141030', /is not a date/],
    ['user,item,at\n1,2,13/01/2026\n1,2,01/14/2026', /:3: "01.14.2026" is not a date/],
    ['user,item,at\n1,2,45000', /:2: "45000" is not a date/],
    ['id,user,item\n7,1,2\n7,1,3', /:3: the id "7" was used for another user or item/],
    ['user,item\n1,2\n1,"3\n1,4', /:3: a quote is opened and never closed/],
  ])('is refused with the cause: %j', (text, message) => expect(eventsOf(text)).rejects.toThrow(message));

  it('takes a lone score for a count where every row is said to be a use', async () =>
    expect(await eventsOf('user,item,score\n1,2,30', { kind: 'CONSUME' })).toEqual([
      { user: '1', item: '2', kind: 'CONSUME', value: 30 },
    ]));

  it('settles an ambiguity by a flag', async () => {
    const [event] = await eventsOf('user;item;quantity;date\n1;2;1.234;01/02/2026', {
      decimalMark: ',',
      dateOrder: 'mdy',
    });
    expect(event).toMatchObject({ value: 1234, at: Date.UTC(2026, 0, 2) });
  });
});

it.each([
  '2026-03-14T20:10:00Z',
  '2026-03-14 20:10',
  '2026-03-14T21:10:00.000+01:00',
  '2026/3/14 20:10:00 UTC',
  '14.03.2026 20:10',
  '3/14/2026 8:10 PM',
  '14-Mar-26 20:10',
  'March 14th, 2026, 8:10pm',
  'Sat, 14 Mar 2026 20:10:00 GMT',
  '1773519000',
  '1773519000000',
  '1773519000000123',
  '1773519000000123456',
])('reads the time %s', (text) => expect(timeReader()(text)).toBe(Date.UTC(2026, 2, 14, 20, 10)));
