import type { Cause } from '../../knowledge/definitions/wording.js';
import type { Kind, Meaning } from '../../knowledge/naming/meanings.js';
import {
  capitalised,
  formatsOf,
  needsQuotes,
  POPULAR_FROM,
  verbForItem,
  verbOf,
  type Deed,
  type Language,
  type PathWords,
  type ReasonWords,
} from './language.js';

const { number, counted, list, duration } = formatsOf('de');
const people = (count: number) => counted(count, 'Person', 'Personen');
/** "3 Personen haben", "1 Person hat" */
const peopleHave = (count: number) => counted(count, 'Person hat', 'Personen haben');

const PARTICIPLES: Record<Deed, string> = {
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

const did = (deed: Deed, rating: number) => (deed === 'RATING' ? `mit ${number(rating)} bewertet` : PARTICIPLES[deed]);
/** What pleased somebody is the subject of its clause. */
const isOpinion = (deed: Deed) => deed === 'LIKE' || deed === 'DISLIKE';
const youDid = (name: string, deed: Deed, rating: number) =>
  `${isOpinion(deed) ? 'Dir hat' : 'Du hast'} ${name} ${did(deed, rating)}`;
/** A column's name has no known gender, so it stands before a colon. */
const fact = ({ meaning, property, value }: Pick<PathWords, 'meaning' | 'property' | 'value'>) =>
  `${(meaning && PHRASES[meaning]) ?? `${capitalised(property)}:`} ${value}`;
const nearness = ({ meaning, property }: Pick<PathWords, 'meaning' | 'property'>) =>
  meaning === 'time'
    ? 'aus derselben Zeit'
    : meaning === 'price'
      ? 'in derselben Preislage'
      : `ähnlich bei „${property}“`;
const filed = ({ value }: PathWords) => `Gehört zu „${value}“.`;
const regarding = ({ property }: PathWords) => property && ` bei „${capitalised(property)}“`;
const linkTo = (meaning: Meaning | undefined, side: 0 | 1) => (meaning && LINKS[meaning]?.[side]) ?? 'verbunden mit';
const tendTo = (verb: string) => (words: PathWords) => `Leute wie du ${verb}${words.value ? ` (${fact(words)})` : ''}.`;
const sharing = ({ count, property, value }: PathWords) =>
  `${people(count)} wie du (${capitalised(property)}: ${value})`;
const alike = ({ count }: PathWords) => `${people(count)}, die wie du bewerten,`;
const ratedBy = (who: typeof sharing, how: string) => (words: PathWords) =>
  `${who(words)} haben dies ${how} als üblich bewertet.`;
const linked = (side: 0 | 1) => (words: PathWords) =>
  `${words.opening}. ${capitalised(linkTo(words.meaning, side))} ${words.seed}: ${words.item}.`;

const every = (days: number) => (days < 2 ? 'jeden Tag' : `alle ${duration(days)}`);

const paths: Language['paths'] = {
  OPENING: ({ cause = 'LIKE', deed = 'LIKE', seed, rating }) =>
    INTERESTS[cause]?.(seed) ?? (deed === 'SIMILAR' ? `Du siehst dir ${seed} an` : youDid(seed, deed, rating)),
  SHARED_FACT: (words) =>
    words.meaning && PHRASES[words.meaning]
      ? `${words.opening}, ebenfalls ${fact(words)}.`
      : `${words.opening}. Beide haben ${fact(words)}.`,
  NEAR_VALUE: (words) => `${words.opening}, und dies ist ${nearness(words)}.`,
  LINK_FROM_SEED: linked(0),
  LINK_TO_SEED: linked(1),
  INTEREST_IN_ITEM: ({ opening }) => `${opening}.`,
  INTEREST: ({ cause, seed, opening }) =>
    cause === 'INTEREST' ? `Das passt zu deinem Interesse an ${seed}.` : `${opening}, und dies gehört dazu.`,
  NARROWER_INTEREST: (words) => `${filed(words)} ${words.opening}, und das zählt dazu.`,
  BROADER_INTEREST: (words) => `${filed(words)} ${words.opening}, ein Teilgebiet davon.`,
  RELATED_INTEREST: (words) =>
    `${filed(words)} ${words.opening}, ${words.ancestor ? `und beides fällt unter „${words.ancestor}“` : 'ein verwandtes Thema'}.`,
  ALSO_CHOSEN: ({ opening, isLetdown, count }) =>
    `${opening}, ${isLetdown ? 'aber' : 'und'} ${people(count)}, die das auch kennen, haben dies gewählt.`,
  ALSO_CHOSEN_AGAINST: ({ opening }) => `${opening}, und dies spricht dieselben Leute an.`,
  LATENT_TASTE: ({ opening }) => `${opening}, und dies trifft einen ähnlichen Geschmack.`,
  SHARED_PHRASE: ({ opening, value }) => `${opening}, und beides erwähnt „${value}“.`,
  SHARED_TOPIC: ({ opening, value }) => `${opening}, ebenfalls zum Thema „${value}“.`,
  SHARED_WORDS: ({ opening }) => `${opening}, und dies ist ähnlich beschrieben.`,
  CHOSEN_NEXT: ({ opening, count }) => `${opening}, und ${peopleHave(count)} danach dies gewählt.`,
  NEXT_IN_SERIES: ({ opening, value }) => `${opening}, und hiermit geht ${value} weiter.`,
  BOUGHT_TOGETHER: ({ count, seed }) => `${peopleHave(count)} dies zusammen mit ${seed} gekauft.`,
  OWN_HABIT: ({ deed, days }) => `Das hast du bisher etwa ${every(days)} ${PARTICIPLES[verbOf(deed)]}.`,
  COMMON_HABIT: ({ deed, days }) =>
    `Das hast du schon ${PARTICIPLES[verbOf(deed)]}, und andere tun das etwa ${every(days)} wieder.`,
  CHOSEN_BEFORE: ({ deed }) => `Das hast du schon ${PARTICIPLES[verbOf(deed)]}.`,
  SEEN_BEFORE: ({ deed = 'VIEW', rating }) => `${youDid('das schon', deed, rating)}.`,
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
  UNNAMED_SEED: ({ deed = 'VIEW' }) =>
    `Ähnlich wie etwas, das ${isOpinion(deed) ? `dir früher ${PARTICIPLES[deed]} hat` : `du früher ${PARTICIPLES[deed]} hast`}.`,
  UNNAMED_INTEREST: ({ cause }) =>
    cause?.endsWith('DISINTEREST')
      ? 'Das liegt weiter von deinen Interessen entfernt.'
      : 'Das passt zu deinen Interessen.',
  FEATURED: () => 'Empfohlen.',
  HELD_BACK: () => 'Wird hier seltener gezeigt.',
};

/** "Alien, den du gesehen hast", "Dune und 2 weitere Bücher, die dir gefallen haben". With a noun, only after "wie". */
function seeds({ names, others, kind, deed, rating }: ReasonWords): string {
  const [, plural = '', pronouns] = kind ? NOUNS[kind] : [];
  const all = list(others > 0 ? [...names, `${number(others)} weitere ${plural}`.trim()] : names);
  if (!deed) return others > 0 ? `${all} aus deinem Verlauf` : all;
  if (deed === 'SIMILAR') return all;
  const relative = names.length + others > 1 ? PLURAL : pronouns;
  const done = did(deed, rating);
  if (!relative) return `${all} (${isOpinion(deed) ? 'hat dir' : 'hast du'} ${done})`;
  if (!isOpinion(deed)) return `${all}, ${relative.object} du ${done} hast`;
  return `${all}, ${relative.subject} dir ${done} ${relative === PLURAL ? 'haben' : 'hat'}`;
}

const link = (side: 0 | 1) => (words: ReasonWords) => `${capitalised(linkTo(words.meaning, side))} ${seeds(words)}.`;

const reasons: Language['reasons'] = {
  sharedFact: (words) => `${capitalised(fact(words))}, wie ${seeds(words)}.`,
  nearValue: (words) => `${capitalised(nearness(words))} wie ${seeds(words)}.`,
  linkFromSeed: link(0),
  linkToSeed: link(1),
  sharedAudience(words) {
    const { names, deed = 'CHOSE', turn } = words;
    if (deed === 'DISLIKE' || deed === 'CART' || turn % 3 === 2 || (deed === 'SIMILAR' && turn % 3 === 1))
      return `Spricht dieselben Leute an wie ${seeds(words)}.`;
    if (turn % 3 === 1) return `Oft zusammen gewählt mit ${seeds(words)}.`;
    const isUse = !['LIKE', 'RATING', 'SIMILAR', 'VIEW'].includes(deed);
    return isUse
      ? `Beliebt bei Leuten, die wie du ${names[0]} ${PARTICIPLES[deed]} haben.`
      : `Beliebt bei Fans von ${seeds(words)}.`;
  },
  followed: (words) =>
    `Wer ${words.names[0]} ${PARTICIPLES[verbOf(words.deed)]} hat, hat danach oft dies ${PARTICIPLES[verbForItem(words)]}.`,
  sharedPhrase: (words) => `Erwähnt ebenfalls „${words.value}“, wie ${seeds(words)}.`,
  sharedTopic: (words) => `Ebenfalls zum Thema „${words.value}“, wie ${seeds(words)}.`,
  sharedWords: (words) => `Ähnlich beschrieben wie ${seeds(words)}.`,
  nextInSeries: (words) => `Folgt auf ${seeds(words)}.`,
  boughtTogether: (words) =>
    `Oft zusammen gekauft mit ${words.deed === 'CART' ? `${words.names[0]} in deinem Warenkorb` : seeds(words)}.`,
  despite: ({ names, deed = 'DISLIKE', rating }) =>
    `${youDid(names[0], deed, rating)}, aber wer das kennt, wählt oft dies.`,
  sharedDetails: (words) => `Hat einige Details gemeinsam mit ${seeds(words)}.`,
  likeness: (words) =>
    `${!words.isAkin ? 'Trifft denselben Geschmack wie' : words.turn % 2 ? 'Ganz in der Art von' : 'Ähnlich wie'} ${seeds(words)}.`,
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
  because: ({ anchor, deed = 'CHOSE' }) =>
    isOpinion(deed) || deed === 'RATING'
      ? `Weil dir ${anchor} gefallen hat`
      : `Weil du ${anchor} ${PARTICIPLES[deed]} hast`,
  moreOf: (words) => `Mehr ${fact({ ...words, value: words.anchor })}`,
};

export const german: Language = {
  tag: 'de',
  paths,
  reasons,
  titles,
  duration,
  against: (sentence) => `Niedriger eingestuft: ${sentence}`,
  name: (name, kind, isNamesake) =>
    `${TITLED.has(kind) || needsQuotes(name) ? `„${name}“` : name}${kind && isNamesake ? ` (${NOUNS[kind][0]})` : ''}`,
};
