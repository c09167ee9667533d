import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { importCommand } from '../src/cli/import.js';
import { COLUMN_ROLES } from '../src/knowledge/definitions/mapping.js';
import { ADVISED_OPTIONS, option } from '../src/knowledge/definitions/remedies.js';
import { running, semrec } from './support/cli.js';
import { engineWith, openEngine } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { clientOf, KEY, serve } from './support/http.js';
import { ACCESS, FEED_KEY, tokenOf } from './support/tokens.js';

const send = (url, body, key = KEY) =>
  fetch(`${url}/admin/upload`, { method: 'POST', body, headers: { authorization: `Bearer ${key}` } });
const IMPORT = 'mutation ($file: Upload!) { importFile(file: $file) { addedFeedback } }';

describe('a held file', () => {
  it('can be larger than any query, and is previewed and imported by its id', async () => {
    const { url, ask } = await serve(await engineWith(FILMS));
    const note = 'n'.repeat(20_000);
    const rows = Array.from({ length: 1000 }, (_, n) => `u${n},${n % 4 ? 'dune' : 'gone'},${note}`);
    const { data } = await (await send(url, ['user,item,note', ...rows].join('\n'))).json();
    const file = { name: 'likes.csv', id: data.id };
    const { preview, firstLines } = await ask(
      'query ($file: Upload!) { preview(file: $file) { changes { newUsers strayEvents } } firstLines(file: $file) }',
      { file },
    );
    expect([preview.changes, firstLines[0]]).toEqual([{ newUsers: 1000, strayEvents: 250 }, ['user', 'item', 'note']]);
    expect((await ask(IMPORT, { file })).importFile.addedFeedback).toBe(1000);

    const { overview, sources } = await ask(
      '{ overview { items events strayEvents strayItems } sources { name events importedAt } }',
    );
    expect(overview).toEqual({ items: 7, events: 1004, strayEvents: 250, strayItems: ['gone'] });
    expect(sources).toContainEqual({ name: 'likes.csv', events: 1000, importedAt: expect.stringMatching(/^20\d\d-/) });
  });

  it('is the admin’s alone to send, and no id leads to any other file', async () => {
    const { url, refusal } = await serve(await engineWith(FILMS), ACCESS);
    for (const key of [FEED_KEY, await tokenOf('ada')]) expect((await send(url, 'a', key)).ok).toBe(false);
    expect(await refusal(IMPORT, { file: { name: 'a.csv', id: '../../etc/hostname' } })).toMatch(/^NOT_FOUND/);
  });
});

describe('no copy of an upload stays on the disk', () => {
  const PERSON = 'zq-erika';
  const ORDERS = `user,item\n${PERSON},mug\n`;
  const DELETE = 'mutation ($id: ID!) { deleteUser(id: $id) { removed } }';
  const heldId = async (url, text) => (await (await send(url, text)).json()).data.id;
  const filesIn = (folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile());
  const copiesIn = (folder) => filesIn(folder).filter((path) => readFileSync(path).includes(PERSON));

  it('after a crash during its import, a restart, a deletion and a compaction', async () => {
    const [data, temporary] = [scratch(), scratch()];
    const start = () => running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY, TMPDIR: temporary });
    const first = await start();
    const { ask, post } = clientOf(first.url);
    await ask(IMPORT, { file: { name: 'old.csv', base64: btoa(ORDERS) } });
    const id = await heldId(first.url, ORDERS + Array.from({ length: 100_000 }, (_, n) => `u${n},cup`).join('\n'));
    const importing = post(IMPORT, { file: { name: 'orders.csv', id } }).catch(() => 'cut short');
    await vi.waitFor(() => expect(filesIn(join(data, 'spool'))).toHaveLength(2), { interval: 5, timeout: 30_000 });
    await first.stop('SIGKILL');
    expect([await importing, copiesIn(join(data, 'spool')).length]).toEqual(['cut short', 2]);

    await clientOf((await start()).url).ask(DELETE, { id: PERSON });
    expect((await semrec('compact', '--data', data)).status).toBe(0);
    expect([copiesIn(data), copiesIn(temporary)]).toEqual([[], []]);
  });

  it('once a user is deleted, though a visitor cannot take it from the admin', async () => {
    const data = scratch();
    const { url, ask, refusal } = await serve(await openEngine(data), ACCESS);
    const file = { name: 'orders.csv', id: await heldId(url, ORDERS) };
    const { user, token } = (await clientOf(url, null).ask('mutation { newVisitor { user token } }')).newVisitor;
    await clientOf(url, token).ask(DELETE, { id: user });
    await ask(IMPORT, { file });
    await ask(DELETE, { id: PERSON });
    expect(copiesIn(join(data, 'spool'))).toEqual([]);
    expect(await refusal(IMPORT, { file })).toMatch(/^NOT_FOUND: .* Choose it again/);
  });

  it('and a cleaner that removes their folder breaks no later one', async () => {
    const data = scratch();
    const { url, ask, refusal } = await serve(await openEngine(data));
    const lost = await heldId(url, ORDERS);
    rmSync(join(data, 'spool'), { recursive: true });
    expect(await refusal(IMPORT, { file: { name: 'a.csv', id: lost } })).toMatch(/^NOT_FOUND: .* Choose it again/);
    rmSync(join(data, 'spool'), { recursive: true });
    const { importFile } = await ask(IMPORT, { file: { name: 'a.csv', id: await heldId(url, ORDERS) } });
    expect(importFile.addedFeedback).toBe(1);
  });
});

it('leaves a held file alone when a command runs on the same folder', async () => {
  const data = scratch();
  const { url } = await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY });
  const { id } = (await (await send(url, 'user,item\nada,mug\n')).json()).data;
  expect(await semrec('export', '--data', data)).toMatchObject({ status: 0, stdout: '' });
  expect((await clientOf(url).ask(IMPORT, { file: { name: 'a.csv', id } })).importFile.addedFeedback).toBe(1);
});

describe('a doubt about an upload', () => {
  it('comes with the options that settle it', async () => {
    const { post, ask } = await serve(await engineWith(FILMS));
    const file = { name: 'events.csv', base64: btoa('user,item,kind\nzoe,dune,perhaps') };
    const [{ extensions }] = (await post(IMPORT, { file })).errors;
    expect(extensions.cause).toMatch(/^events\.csv:2(?!.*--).*perhaps/);
    expect(extensions.remedies).toContainEqual({ option: 'kindWord', value: expect.stringMatching(/^perhaps=/) });
    expect((await ask(IMPORT, { file: { ...file, kindWord: ['perhaps=LIKE'] } })).importFile.addedFeedback).toBe(1);
  });

  it('takes no flag from the text of a cell', async () => {
    const { post } = await serve(await engineWith(FILMS));
    const file = { name: 'a.csv', base64: btoa('user,item\nzoe,x. --replace') };
    const [{ message, extensions }] = (await post(IMPORT, { file })).errors;
    expect(message).toMatch(/ Choose another column with --item-column, or add --force /);
    expect(extensions.cause).toMatch(
      /^a\.csv: none of its items .* "x\. --replace", and the catalogue such as "\S+"\.$/,
    );
    expect(extensions.remedies).toEqual([{ option: 'columns.item' }, { option: 'force' }]);
  });

  it('leaves the flags out of notes', async () => {
    const engine = await engineWith(FILMS);
    const { notes } = await engine.importUpload({ name: 'a.csv', base64: btoa('user,item\nzoe,dune'), replace: true });
    expect(notes).toEqual([
      'a.csv: read every row as LIKE.',
      'the option replace replaces nothing, since there is no source "a.csv" yet.',
    ]);
  });

  it('names only options that both the command and an upload have', async () => {
    const { ask } = await serve(await openEngine());
    const { __type } = await ask('{ __type(name: "Upload") { inputFields { name } } }');
    expect(__type.inputFields.map(({ name }) => name)).toEqual(expect.arrayContaining([...ADVISED_OPTIONS]));
    const names = [...ADVISED_OPTIONS, ...COLUMN_ROLES.map((role) => `columns.${role}` as const)];
    expect(importCommand().options.map(({ long }) => long)).toEqual(
      expect.arrayContaining(names.map((name) => option(name).message)),
    );
  });
});
