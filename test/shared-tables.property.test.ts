import fc from 'fast-check';
import { expect, it } from 'vitest';
import { atOnce } from '../src/common/scheduling/pacing.js';
import { Adjacency } from '../src/knowledge/index/tables/adjacency.js';
import { Archive, Inventory } from '../src/knowledge/index/tables/archive.js';
import { FloatColumn, IntColumn } from '../src/knowledge/index/tables/column.js';
import { Dictionary } from '../src/knowledge/index/tables/dictionary.js';
import { TextColumn } from '../src/knowledge/index/tables/text-column.js';
import { checker, range } from './support/property.js';

const KEYS = [...range(40), 4095, 4096, 9000];
const key = fc.constantFrom(...KEYS);

const column = (create, value, empty) => ({
  create,
  value,
  change: (real, model, index, to) => (real.set(index, to), model.set(index, to)),
  read: (real) => KEYS.map((index) => real.get(index)),
  expected: (model) => KEYS.map((index) => model.get(index) ?? empty),
});

const text = fc.string({ unit: 'grapheme' });
const STRUCTURES = {
  IntColumn: column(() => new IntColumn(), fc.integer({ min: -2, max: 5 }), 0),
  FloatColumn: column(() => new FloatColumn(), fc.double(), 0),
  TextColumn: column(() => new TextColumn(), text, ''),
  Adjacency: {
    create: () => new Adjacency(),
    value: fc.integer({ min: 1, max: 6 }),
    change(real, model, index, target) {
      const list = model.get(index % 4) ?? [];
      if (list.includes(target)) real.remove(index % 4, target);
      else real.add(index % 4, target, target / 3);
      model.set(index % 4, list.includes(target) ? list.filter((one) => one !== target) : [...list, target]);
    },
    read: (real) => range(4).map((index) => real.toMap(index)),
    expected: (model) => range(4).map((index) => new Map(model.get(index)?.map((target) => [target, target / 3]))),
  },
};

/** As another thread would get it: what is shared stays so, and all else is cloned. */
function handedOver(structure, empty, isForFile = false) {
  const archive = new Archive([], isForFile);
  structure.transfer(archive);
  empty.transfer(new Archive(structuredClone(archive.parts)));
  return empty;
}

it.each(Object.entries(STRUCTURES))('each holder of a shared %s sees its own changes, and no others', (_, kind) => {
  const action = fc.constantFrom(...range(8).fill('change'), 'share', 'handOver', 'save');
  const steps = fc.array(fc.tuple(action, fc.nat(), key, kind.value), { maxLength: 120, size: 'max' });
  checker(200)(steps, (story) => {
    const holders = [{ real: kind.create(), model: new Map() }];
    for (const [step, who, index, value] of story) {
      const { real, model } = holders[who % holders.length];
      if (step === 'change') kind.change(real, model, index, value);
      else if (step === 'share') atOnce(real.share());
      else holders.push({ real: handedOver(real, kind.create(), step === 'save'), model: new Map(model) });
    }
    for (const { real, model } of holders) expect(kind.read(real)).toEqual(kind.expected(model));
  });
});

it('a dictionary numbers terms as a Map would, through growth and sharing', () => {
  checker(20)(fc.array(text), fc.array(text), fc.nat(5000), (before, after, filler) => {
    const terms = new Dictionary();
    const model = new Map([['', 0]]);
    const intern = (dictionary, term) => {
      if (!model.has(term)) model.set(term, model.size);
      return dictionary.intern(term) === model.get(term);
    };
    expect([...before, ...range(filler).map(String)].every((term) => intern(terms, term))).toBe(true);
    const inventory = new Inventory();
    terms.transfer(inventory);
    for (const structure of inventory.shareables) atOnce(structure.share());
    const copy = handedOver(terms, new Dictionary());
    const { size } = terms;
    expect(after.every((term) => intern(copy, term))).toBe(true);
    expect([...model].filter(([term, node]) => copy.find(term) !== node || copy.term(node) !== term)).toEqual([]);
    expect([...model].filter(([term, node]) => terms.find(term) !== (node < size ? node : 0))).toEqual([]);
  });
});

it('lists that are changed while they are being shared, by two at a time, come out as they are', () => {
  const change = fc.tuple(fc.nat(9), fc.boolean(), fc.nat(2));
  checker(15)(fc.array(change, { minLength: 30, maxLength: 60 }), (changes) => {
    const lists = new Adjacency();
    const model = range(10).map((list) => range(list < 8 ? 30_000 : 0));
    model.forEach((targets, list) => targets.forEach((target) => lists.add(list, target, list)));
    const sharing = [lists.share(), lists.share()];
    // Later changes can use up the spare room, and then the lists are this thread's alone again.
    const buffers = [];
    changes.forEach(([list, adds, run], n) => {
      sharing[run]?.next();
      buffers.push(lists.targets.buffer);
      if (adds) lists.add(list, model[list][model[list].push(40_000 + n) - 1], list);
      else if (model[list].length > 0) lists.remove(list, model[list].shift());
    });
    sharing.forEach(atOnce);
    const copy = handedOver(lists, new Adjacency());
    expect([...buffers, copy.targets.buffer].some((buffer) => buffer instanceof SharedArrayBuffer)).toBe(true);
    expect(model.map((_, list) => copy.targetsOf(list).toSorted().join())).toEqual(model.map(String));
  });
});
