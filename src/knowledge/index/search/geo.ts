import { namesLatitude, namesLocation, namesLongitude } from '../../naming/property-words.js';
import { isLiteral, numberOf, textOf } from '../../rdf/term.js';
import type { Withdrawn } from '../catalogue/withdrawn.js';
import type { Roles } from '../features/roles.js';
import type { Resources } from '../identity/resources.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';

export type Coordinates = readonly [latitude: number, longitude: number];

const EARTH_RADIUS_KM = 6371.0088;
const DEGREES = String.raw`(-?\d+(?:\.\d+)?)`;
const WKT_POINT = new RegExp(String.raw`^point ?\(${DEGREES} ${DEGREES}\)$`, 'i');
const PAIR = new RegExp(`^${DEGREES}(?:, ?| )${DEGREES}$`);

/** "48.85 2.35" as GeoRSS has it, or "Point(2.35 48.85)" as WKT does. */
function coordinatesIn(text: string): Coordinates | undefined {
  const pair = PAIR.exec(text);
  const point = WKT_POINT.exec(text);
  return pair ? [Number(pair[1]), Number(pair[2])] : point ? [Number(point[2]), Number(point[1])] : undefined;
}

/** Its own, or else those of its `geo` or `location`. */
export function coordinatesOf(
  inputs: Statements & { resources: Resources; roles: Roles; withdrawn: Withdrawn },
  node: Node,
  steps = 2,
): Coordinates[] {
  const { resources, roles } = inputs;
  const { facts, terms } = inputs;
  if (isLiteral(terms.term(node)))
    return [coordinatesIn(textOf(terms.term(node)))].filter((place) => place !== undefined);
  const rows = resources.factsFrom(node).sort(facts.compare);
  const named = (isNamed: (words: string) => boolean) =>
    rows.filter((row) => isNamed(roles.words(facts.predicate.get(row)))).map((row) => facts.object.get(row));
  const [latitude, longitude] = [namesLatitude, namesLongitude].map((name) =>
    numberOf(terms.term(named(name).at(0) ?? NONE)),
  );
  if (latitude !== undefined && longitude !== undefined) return [[latitude, longitude]];
  const holders = steps > 0 ? named(namesLocation).filter((holder) => !inputs.withdrawn.has(holder)) : [];
  return holders.flatMap((holder) => coordinatesOf(inputs, holder, steps - 1));
}

/** Along a sphere, by the haversine formula. */
export function kilometresBetween(a: Coordinates, b: Coordinates): number {
  const [lat1, lon1, lat2, lon2] = [a[0], a[1], b[0], b[1]].map((degrees) => (degrees * Math.PI) / 180);
  const chord = Math.sin((lat2 - lat1) / 2) ** 2 + Math.cos(lat1) * Math.cos(lat2) * Math.sin((lon2 - lon1) / 2) ** 2;
  return 2 * EARTH_RADIUS_KM * Math.asin(Math.min(1, Math.sqrt(chord)));
}
