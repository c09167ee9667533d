import type { Cause } from '../../knowledge/definitions/wording.js';
import type { Kind, Meaning } from '../../knowledge/naming/meanings.js';
import {
  capitalised,
  formatsOf,
  needsQuotes,
  POPULAR_FROM,
  verbForItem,
  verbOf,
  type Action,
  type Language,
  type PathWords,
  type Words,
} from './language.js';

const { number, counted, duration } = formatsOf('de');
const people = (count: number) => counted(count, 'Person', 'Personen');
/** "3 Personen haben", "1 Person hat" */
const peopleHave = (count: number) => counted(count, 'Person hat', 'Personen haben');

const PARTICIPLES: Record<Action, string> = {
  LIKE: 'gefallen',
  DISLIKE: 'nicht gefallen',
  VIEW: 'angesehen',
  CART: 'in den Warenkorb gelegt',
  RATING: 'bewertet',
  SIMILAR: 'angesehen',
  BOUGHT: 'gekauft',
  WATCHED: 'gesehen',
  READ: 'gelesen',
  LISTENED: 'gehört',
  PLAYED: 'gespielt',
  USED: 'genutzt',
  VISITED: 'besucht',
  CHOSE: 'gewählt',
};

const MASCULINE = { subject: 'der', object: 'den' };
const NEUTER = { subject: 'das', object: 'das' };
const PLURAL = { subject: 'die', object: 'die' };

/** With the relative pronouns, where the kind tells the gender of a name. */
const NOUNS: Record<Kind, readonly [singular: string, plural: string, pronouns?: typeof PLURAL]> = {
  film: ['Film', 'Filme', MASCULINE],
  show: ['Titel', 'Titel'],
  book: ['Buch', 'Bücher', NEUTER],
  article: ['Artikel', 'Artikel', MASCULINE],
  artist: ['Künstler', 'Künstler'],
  recording: ['Aufnahme', 'Aufnahmen'],
  game: ['Spiel', 'Spiele', NEUTER],
  tool: ['Dienst', 'Dienste'],
  place: ['Ort', 'Orte'],
  car: ['Auto', 'Autos', MASCULINE],
  product: ['Produkt', 'Produkte'],
};

/** In quotes, a title such as "Der Pate" need not be inflected. */
const TITLED: ReadonlySet<Kind | undefined> = new Set(['film', 'show', 'book', 'article', 'recording', 'game']);

/** What an item is to a value. Each fits after "ebenfalls" and at the start of a sentence. */
const PHRASES: Partial<Record<Meaning, string>> = {
  series: 'aus der Reihe',
  whole: 'Teil von',
  creator: 'von',
  director: 'von',
  member: 'mit',
  brand: 'von',
  basis: 'basierend auf',
  accessory: 'passend zu',
  associate: 'aus dem Umfeld von',
  actor: 'mit',
  writer: 'geschrieben von',
  composer: 'mit Musik von',
  genre: 'aus dem Genre',
  material: 'aus',
  topic: 'zum Thema',
  category: 'aus der Kategorie',
  kind: 'vom Typ',
  model: 'vom Modell',
  related: 'verwandt mit',
  colour: 'in',
  producer: 'produziert von',
  publisher: 'erschienen bei',
  label: 'erschienen bei',
  origin: 'aus',
};

/** What the item is to a seed: where the seed names the item, and where the item names the seed. */
const LINKS: Partial<Record<Meaning, readonly [string, string]>> = {
  sequel: ['die Fortsetzung von', 'der Vorgänger von'],
  prequel: ['der Vorgänger von', 'die Fortsetzung von'],
  next: ['der Nachfolger von', 'der Vorgänger von'],
  previous: ['der Vorgänger von', 'der Nachfolger von'],
  basis: ['die Vorlage für', 'basierend auf'],
  accessory: ['passend zu', 'passend zu'],
  member: ['zeitweise Mitglied von', 'mit'],
  associate: ['aus dem Umfeld von', 'aus dem Umfeld von'],
  related: ['verwandt mit', 'verwandt mit'],
  composer: ['schrieb die Musik zu', 'mit Musik von'],
  creator: ['steht hinter', 'von'],
};

const INTERESTS: Partial<Record<Cause, (topic: string) => string>> = {
  INTEREST: (topic) => `Du interessierst dich für ${topic}`,
  DISINTEREST: (topic) => `Du interessierst dich nicht für ${topic}`,
  LEARNED_INTEREST: (topic) => `Dein Feedback spricht für ${topic}`,
  LEARNED_DISINTEREST: (topic) => `Dein Feedback spricht gegen ${topic}`,
  INFERRED_INTEREST: (topic) => `Deine anderen Interessen sprechen für ${topic}`,
  INFERRED_DISINTEREST: (topic) => `Deine anderen Interessen sprechen gegen ${topic}`,
};

const did = (action: Action, rating: number) =>
  action === 'RATING' ? `mit ${number(rating)} bewertet` : PARTICIPLES[action];
/** What pleased somebody is the subject of its clause. */
const isOpinion = (action: Action) => action === 'LIKE' || action === 'DISLIKE';
const youDid = (name: string, action: Action, rating: number) =>
  `${isOpinion(action) ? 'Dir hat' : 'Du hast'} ${name} ${did(action, rating)}`;
/** A column's name has no known gender, so it stands before a colon. */
const fact = ({ meaning, property, value }: Pick<Words, 'meaning' | 'property' | 'value'>) =>
  `${(meaning && PHRASES[meaning]) ?? `${capitalised(property)}:`} ${value}`;
const nearness = ({ meaning, property }: Pick<Words, 'meaning' | 'property'>) =>
  meaning === 'time'
    ? 'aus derselben Zeit'
    : meaning === 'price'
      ? 'in derselben Preislage'
      : `ähnlich bei „${property}“`;
const filed = ({ value }: PathWords) => `Gehört zu „${value}“.`;
const regarding = ({ property }: PathWords) => property && ` bei „${capitalised(property)}“`;
const tendTo = (verb: string) => (words: PathWords) => `Leute wie du ${verb}${words.value ? ` (${fact(words)})` : ''}.`;
const sharing = ({ count, property, value }: PathWords) =>
  `${people(count)} wie du (${capitalised(property)}: ${value})`;
const alike = ({ count }: PathWords) => `${people(count)}, die wie du bewerten,`;
const ratedBy = (who: typeof sharing, how: string) => (words: PathWords) =>
  `${who(words)} haben dies ${how} als üblich bewertet.`;
const every = (days: number) => (days < 2 ? 'jeden Tag' : `alle ${duration(days)}`);

const openingOf = ({ cause = 'LIKE', action = 'LIKE', seed, rating }: Words) =>
  INTERESTS[cause]?.(seed) ?? (action === 'SIMILAR' ? `Du siehst dir ${seed} an` : youDid(seed, action, rating));

/** "Alien, den du gesehen hast", "Dune und 2 weitere Bücher, die dir gefallen haben". With a noun, only after "wie". */
function seeds({ seed, secondSeed, otherSeeds, kind, action, rating }: Words): string {
  const [, plural = '', pronouns] = kind ? NOUNS[kind] : [];
  const rest = otherSeeds ? `${number(otherSeeds)} weitere ${plural}`.trim() : secondSeed;
  const all = rest ? `${seed} und ${rest}` : seed;
  if (!action) return otherSeeds ? `${all} aus deinem Verlauf` : all;
  if (action === 'SIMILAR') return all;
  const relative = rest ? PLURAL : pronouns;
  const done = did(action, rating);
  if (!relative) return `${all} (${isOpinion(action) ? 'hat dir' : 'hast du'} ${done})`;
  if (!isOpinion(action)) return `${all}, ${relative.object} du ${done} hast`;
  return `${all}, ${relative.subject} dir ${done} ${relative === PLURAL ? 'haben' : 'hat'}`;
}

/**
 * Makes a sentence of a phrase that compares the item with its seeds. For a reason it is "Ähnlich beschrieben wie
 * Alien, der dir gefallen hat", and for a path "Dir hat Alien gefallen, und dies ist ähnlich beschrieben".
 */
const comparison =
  (verb: string) =>
  (words: Words, phrase: string, conjunction = ' wie') =>
    words.opening
      ? `${words.opening}, und dies ${verb}${phrase}.`
      : `${capitalised(phrase)}${conjunction} ${seeds(words)}.`;
const thisIs = comparison('ist ');
const thisDoes = comparison('');

const shared = (words: Words, phrase: string) =>
  words.opening ? `${words.opening}, ebenfalls ${phrase}.` : `${capitalised(phrase)}, wie ${seeds(words)}.`;

const linked = (side: 0 | 1) => (words: Words) => {
  const link = capitalised((words.meaning && LINKS[words.meaning]?.[side]) ?? 'verbunden mit');
  return words.opening ? `${words.opening}. ${link} ${words.seed}: ${words.item}.` : `${link} ${seeds(words)}.`;
};

function alsoChosen(words: Words): string {
  const { opening, count, seed, isLetdown, action = 'CHOSE', phrasing = 0 } = words;
  if (count)
    return `${opening}, ${isLetdown ? 'aber' : 'und'} ${people(count)}, die das auch kennen, haben dies gewählt.`;
  if (isLetdown) return `${openingOf(words)}, aber wer das kennt, wählt oft dies.`;
  if (action === 'CART' || phrasing % 3 === 2 || (action === 'SIMILAR' && phrasing % 3 === 1))
    return sentences.ALSO_CHOSEN_AGAINST(words);
  if (phrasing % 3 === 1) return `Oft zusammen gewählt mit ${seeds(words)}.`;
  return action === verbOf(action)
    ? `Beliebt bei Leuten, die wie du ${seed} ${PARTICIPLES[action]} haben.`
    : `Beliebt bei Fans von ${seeds(words)}.`;
}

const sentences: Language['sentences'] = {
  OPENING: openingOf,
  SHARED_FACT(words) {
    const { opening, property, meaning } = words;
    if (!property) return thisDoes(words, 'hat einige Details gemeinsam', ' mit');
    return opening && !(meaning && PHRASES[meaning])
      ? `${opening}. Beide haben ${fact(words)}.`
      : shared(words, fact(words));
  },
  NEAR_VALUE: (words) => thisIs(words, nearness(words)),
  LINK_FROM_SEED: linked(0),
  LINK_TO_SEED: linked(1),
  INTEREST_IN_ITEM: ({ opening }) => `${opening}.`,
  INTEREST: ({ cause, seed, opening }) =>
    cause === 'INTEREST' ? `Das passt zu deinem Interesse an ${seed}.` : `${opening}, und dies gehört dazu.`,
  NARROWER_INTEREST: (words) => `${filed(words)} ${words.opening}, und das zählt dazu.`,
  BROADER_INTEREST: (words) => `${filed(words)} ${words.opening}, ein Teilgebiet davon.`,
  RELATED_INTEREST: (words) =>
    `${filed(words)} ${words.opening}, ${words.ancestor ? `und beides fällt unter „${words.ancestor}“` : 'ein verwandtes Thema'}.`,
  ALSO_CHOSEN: alsoChosen,
  ALSO_CHOSEN_AGAINST: (words) => thisDoes(words, 'spricht dieselben Leute an'),
  LATENT_TASTE(words) {
    if (!words.isAkin) return thisDoes(words, 'trifft denselben Geschmack');
    return (words.phrasing ?? 0) % 2 ? `Ganz in der Art von ${seeds(words)}.` : thisIs(words, 'ähnlich');
  },
  SHARED_PHRASE: (words) => thisDoes(words, `erwähnt ebenfalls „${words.value}“`, ', wie'),
  SHARED_TOPIC: (words) => shared(words, `zum Thema „${words.value}“`),
  SHARED_WORDS: (words) => thisIs(words, 'ähnlich beschrieben'),
  CHOSEN_NEXT: (words) =>
    words.count === undefined
      ? `Wer ${words.seed} ${PARTICIPLES[verbOf(words.action)]} hat, hat danach oft dies ${PARTICIPLES[verbForItem(words)]}.`
      : `${words.opening}, und ${peopleHave(words.count)} danach dies gewählt.`,
  NEXT_IN_SERIES: (words) =>
    words.opening ? `${words.opening}, und hiermit geht ${words.value} weiter.` : `Folgt auf ${seeds(words)}.`,
  BOUGHT_TOGETHER: (words) =>
    words.count === undefined
      ? `Oft zusammen gekauft mit ${words.action === 'CART' ? `${words.seed} in deinem Warenkorb` : seeds(words)}.`
      : `${peopleHave(words.count)} dies zusammen mit ${words.seed} gekauft.`,
  OWN_HABIT: ({ action, days }) => `Das hast du bisher etwa ${every(days)} ${PARTICIPLES[verbOf(action)]}.`,
  COMMON_HABIT: ({ action, days }) =>
    `Das hast du schon ${PARTICIPLES[verbOf(action)]}, und andere tun das etwa ${every(days)} wieder.`,
  CHOSEN_BEFORE: ({ action }) => `Das hast du schon ${PARTICIPLES[verbOf(action)]}.`,
  SEEN_BEFORE: ({ action = 'VIEW', rating }) => `${youDid('das schon', action, rating)}.`,
  SIMILAR_CONTEXT: ({ count, seed }) =>
    `${people(count)} ${seed ? `aus dem Umfeld von ${seed}` : 'aus deinem Umfeld'} haben damit zu tun.`,
  SIMILAR_PROFILE: ({ count }) => `${people(count)} mit einem Profil wie deinem haben dies gewählt.`,
  SHARED_ATTRIBUTE: (words) => `${sharing(words)} haben dies gewählt.`,
  SHARED_INTEREST: ({ count, value }) =>
    `${people(count)}, die sich wie du für ${value} interessieren, haben dies gewählt.`,
  FRIENDS: () => 'Beliebt bei Leuten, die du kennst.',
  CIRCLE: () => 'Beliebt in deinem weiteren Bekanntenkreis.',
  GROUP_LIKES: tendTo('mögen dies oft'),
  GROUP_DISLIKES: tendTo('mögen dies oft nicht'),
  MAPPED_FEATURE: (words) => `${words.opening}, und dies passt dazu${words.value ? ` (${fact(words)})` : ''}.`,
  SHARED_ABSTRACTION: ({ opening, value }) => `${opening}, und beides hat mit ${value} zu tun.`,
  RATED_ALIKE: ({ opening, count }) => `${opening}, und ${peopleHave(count)} beides meist ähnlich bewertet.`,
  RATED_HIGHER: ratedBy(alike, 'besser'),
  RATED_LOWER: ratedBy(alike, 'schlechter'),
  ATTRIBUTE_RATED_HIGHER: ratedBy(sharing, 'besser'),
  ATTRIBUTE_RATED_LOWER: ratedBy(sharing, 'schlechter'),
  PREFERENCE: (words) => `Das entspricht deinem Wunsch${regarding(words)}.`,
  AVOIDANCE: (words) => `Das entspricht nicht deinem Wunsch${regarding(words)}.`,
  SURPRISE: () => 'Mal etwas anderes: Das kennen erst wenige.',
  POPULAR: ({ count }) =>
    count < POPULAR_FROM ? `Schon von ${people(count)} gewählt.` : `Beliebt bei ${people(count)}.`,
  TRENDING: ({ count }) => `${peopleHave(count)} dies in letzter Zeit gewählt.`,
  RISING: ({ count }) => `Im Kommen: ${peopleHave(count)} dies in letzter Zeit gewählt.`,
  NEW: () => 'Gehört hier zum Neuesten.',
  MATCHES_SEARCH: () => 'Passt zu deiner Suche.',
  LATEST_CHOICE: ({ count }) => `${peopleHave(count)} dies zuletzt gewählt.`,
  UNTRIED: () => 'Das hat noch niemand gewählt.',
  UNNAMED_LIKENESS: ({ opening }) => `${opening}, und dies ist ähnlich.`,
  UNNAMED_SEED: ({ action = 'VIEW' }) =>
    `Ähnlich wie etwas, das ${isOpinion(action) ? `dir früher ${PARTICIPLES[action]} hat` : `du früher ${PARTICIPLES[action]} hast`}.`,
  UNNAMED_INTEREST: ({ cause }) =>
    cause?.endsWith('DISINTEREST')
      ? 'Das liegt weiter von deinen Interessen entfernt.'
      : 'Das passt zu deinen Interessen.',
  FEATURED: () => 'Empfohlen.',
  HELD_BACK: () => 'Wird hier seltener gezeigt.',
};

const titles: Language['titles'] = {
  forYou: () => 'Für dich',
  popular: () => 'Gerade beliebt',
  trending: () => 'Im Trend',
  newest: () => 'Neu dabei',
  again: () => 'Zeit für Nachschub?',
  cart: () => 'Passt zu deinem Warenkorb',
  similar: ({ anchor }) => `Mehr wie ${anchor}`,
  companions: ({ anchor }) => `Passt zu ${anchor}`,
  because: ({ anchor, action = 'CHOSE' }) =>
    isOpinion(action) || action === 'RATING'
      ? `Weil dir ${anchor} gefallen hat`
      : `Weil du ${anchor} ${PARTICIPLES[action]} hast`,
  moreOf: (words) => `Mehr ${fact({ ...words, value: words.anchor })}`,
};

export const german: Language = {
  tag: 'de',
  sentences,
  titles,
  duration,
  against: (sentence) => `Niedriger eingestuft: ${sentence}`,
  name: (name, kind, isNamesake) =>
    `${TITLED.has(kind) || needsQuotes(name) ? `„${name}“` : name}${kind && isNamesake ? ` (${NOUNS[kind][0]})` : ''}`,
};
