import type { FeedbackMapping, Mapping } from '../../knowledge/definitions/mapping.js';
import { IGNORED, only, text, type Layout } from './layout.js';

// As the READMEs of the 100K, 1M, 10M and latest datasets describe their files. Only the latest have headers.

const RATINGS = ['userId', 'movieId', 'rating', 'timestamp'];
const TAGS = ['userId', 'movieId', 'tag', 'timestamp'];
const MOVIES = ['movieId', 'title', 'genres'];
const GENRES =
  `unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir Horror Musical
  Mystery Romance Sci-Fi Thriller War Western`.split(/\s+/);

const COLUMNS = { user: ['userId'], item: ['movieId'], at: ['timestamp'] };
const ratings: FeedbackMapping = { as: 'feedback', kind: 'RATING', columns: only({ ...COLUMNS, rating: ['rating'] }) };
/** Whoever tags a film has seen it. */
const tags: FeedbackMapping = { as: 'feedback', kind: 'CONSUME', columns: only(COLUMNS) };

const movies: Mapping = {
  as: 'items',
  class: 'schema:Movie',
  id: ['movieId'],
  columns: {
    genres: text('genres', { split: '|', absent: ['(no genres listed)'] }),
    imdbId: { type: 'text' },
    tmdbId: { type: 'text' },
  },
};

const flaggedMovies: Mapping = {
  ...movies,
  columns: {
    unknown: IGNORED,
    'video release date': IGNORED,
    ...Object.fromEntries(GENRES.slice(1).map((genre) => [genre, text('genres', { values: { 0: '', 1: genre } })])),
  },
};

const users: Mapping = {
  as: 'users',
  id: ['userId'],
  columns: { gender: { type: 'text' }, occupation: { type: 'text' } },
};

const headed = (what: string, names: string[], mapping: Mapping | FeedbackMapping): Layout => ({
  headers: [names],
  isExact: true,
  mapping: { ...mapping, layout: `MovieLens ${what}` },
});

const bare = (
  what: string,
  firstLine: RegExp,
  separator: string,
  header: string[],
  mapping: Mapping | FeedbackMapping,
): Layout => ({
  firstLine,
  mapping: { ...mapping, layout: `MovieLens ${what}`, separator, header, quotes: 'none' },
});

export const MOVIELENS = [
  headed('ratings', RATINGS, ratings),
  headed('tags', TAGS, tags),
  headed('movies', MOVIES, movies),
  headed('links', ['movieId', 'imdbId', 'tmdbId'], movies),
  bare('ratings.dat', /^\d+::\d+::[\d.]+::\d+$/, '::', RATINGS, ratings),
  bare('tags.dat', /^\d+::\d+::.+::\d+$/, '::', TAGS, tags),
  bare('users.dat', /^\d+::[MF]::\d+::\d+::[^:]+$/, '::', ['userId', 'gender', 'age', 'occupation', 'zip'], users),
  bare('movies.dat', /^\d+::((?!::).)+::[^:]*$/, '::', MOVIES, movies),
  bare('u.data', /^\d+\t\d+\t[1-5]\t\d{9}$/, '\t', RATINGS, ratings),
  bare('u.user', /^\d+\|\d+\|[MF]\|\w+\|\w+$/, '|', ['userId', 'age', 'gender', 'occupation', 'zip'], users),
  bare(
    'u.item',
    /^\d+(\|[^|]*){4}(\|[01]){19}$/,
    '|',
    ['movieId', 'title', 'release date', 'video release date', 'IMDb URL', ...GENRES],
    flaggedMovies,
  ),
];
