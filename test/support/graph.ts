import { seeded } from '../../src/common/linalg/random.js';
import { settingQuad } from '../../src/knowledge/definitions/settings/quads.js';
import { GraphIndex } from '../../src/knowledge/index/graph-index.js';
import { TurtleParser } from '../../src/knowledge/rdf/parsing/turtle.js';
import { EX, turtle } from './engine.js';

export function quadsOf(lines, source = 'test') {
  const { quads } = new TurtleParser('Turtle', { base: EX, blankScope: 'test' }).end(turtle(lines.join('\n')));
  return quads.map((quad) => ({ ...quad, graph: `urn:semrec:source:${source}`, generation: 0 }));
}

/** An index of this Turtle with no record behind it, where instances of ex:Item are the items. */
export function indexFrom(lines, classes = ['Item']) {
  const index = new GraphIndex();
  const settings = [
    { section: 'prefix', key: 'ex', value: EX },
    ...classes.map((name) => ({ section: 'itemClass', key: EX + name, value: '' })),
  ];
  index.apply({ remove: [], add: [...quadsOf(lines), ...settings.map(settingQuad)] });
  return index;
}

export const graphFrom = (lines, classes?) => indexFrom(lines, classes).graph;

export const CIRCLES = 8;

/**
 * People who keep to circles of taste. An item's maker tells its circle, and its colour tells nothing. With `drift`,
 * each person moves to another circle halfway through their history.
 */
export function community({ users = 160, items = 120, drift = false } = {}) {
  const random = seeded('community');
  const below = (count) => Math.floor(random() * count);
  const lines = Array.from(
    { length: items },
    (_, n) => `item:${n} a ex:Item ; ex:maker ex:m${n % CIRCLES} ; ex:colour ex:c${below(CIRCLES)} .`,
  );
  for (let user = 0; user < users; user++) {
    const later = drift ? below(CIRCLES) : user % CIRCLES;
    lines.push(
      `user:${user} ex:town ex:t${user % CIRCLES} ; foaf:knows user:${(user + CIRCLES) % users} , user:${(user + 2 * CIRCLES) % users} .`,
    );
    for (let day = 1; day <= 14; day++) {
      const isStray = random() < 0.15;
      const item = isStray
        ? below(items)
        : (day > 8 ? later : user % CIRCLES) + CIRCLES * Math.floor((items / CIRCLES) * random() ** 1.5);
      const time = new Date(Date.UTC(2026, 0, drift ? day : 1 + below(28))).toISOString();
      lines.push(`user:${user} <urn:semrec:feedback:${isStray ? 'DISLIKE' : 'LIKE'}?at=${time}> item:${item} .`);
    }
  }
  return lines;
}
