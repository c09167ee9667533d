import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const EX = 'https://example.org/';
export const ITEM_CLASS = `${EX}Item`;

const [TYPE, LABEL] = ['http://www.w3.org/1999/02/22-rdf-syntax-ns#type', 'http://www.w3.org/2000/01/rdf-schema#label'];
const [SUBJECT, BROADER] = ['http://purl.org/dc/terms/subject', 'http://www.w3.org/2004/02/skos/core#broader'];
const INTEREST = 'http://xmlns.com/foaf/0.1/topic_interest';

/** A linear congruential generator, so that every run measures the same data. */
export function seeded(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Writes a catalogue and its feedback with the skew of real ones: a few hits, a few hubs, and circles of taste. */
export function generate(folder, { items, users }) {
  const random = seeded(1);
  const skewed = (count) => Math.floor(count * random() ** 3);
  const [topics, circles] = [Math.ceil(items / 10), Math.ceil(items / 200)];
  const fact = (subject, predicate, object) =>
    `<${subject}> <${predicate}> ${object.startsWith('"') ? object : `<${object}>`} .\n`;
  const facts = [];
  for (let n = 0; n < topics; n++) {
    facts.push(fact(`${EX}topic/${n}`, LABEL, `"Topic ${n}"`));
    if (n > 0) facts.push(fact(`${EX}topic/${n}`, BROADER, `${EX}topic/${Math.floor((n - 1) / 8)}`));
  }
  for (let n = 0; n < items; n++) {
    const say = (predicate, object) => facts.push(fact(`urn:semrec:item:${n}`, predicate, object));
    say(TYPE, ITEM_CLASS);
    say(LABEL, `"Item ${n}"`);
    say(`${EX}genre`, `${EX}genre/${skewed(50)}`);
    say(`${EX}maker`, `${EX}maker/${n % circles}-${skewed(40)}`);
    for (let k = 0; k < 4; k++) say(SUBJECT, `${EX}topic/${topics - 1 - skewed(topics)}`);
    if (random() < 0.3) say(`${EX}sequel`, `urn:semrec:item:${(n + circles) % items}`);
  }
  const rows = ['user,item,kind\n'];
  for (let user = 0; user < users; user++) {
    for (let k = 0; k < 2; k++)
      facts.push(fact(`urn:semrec:user:${user}`, INTEREST, `${EX}topic/${topics - 1 - skewed(topics)}`));
    for (let left = 3 + skewed(70); left > 0; left--) {
      const item = random() < 0.3 ? skewed(items) : ((user % circles) + circles * skewed(200)) % items;
      rows.push(`${user},${item},${['LIKE', 'LIKE', 'CONSUME', 'VIEW', 'DISLIKE'][Math.floor(random() * 5)]}\n`);
    }
  }
  const files = [join(folder, 'graph.nt'), join(folder, 'feedback.csv')];
  writeFileSync(files[0], facts.join(''));
  writeFileSync(files[1], rows.join(''));
  return { files, statements: facts.length + rows.length - 1, topics };
}
