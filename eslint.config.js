import { readdirSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

// Each layer may import only those before it. docs/design.md says what each is for.
const JOBS = {
  common: ['scheduling', 'text', 'linalg'],
  knowledge: ['rdf', 'definitions', 'naming', 'store', 'index', 'rules', 'constraints', 'writing'],
  ingest: ['readers', 'layouts', 'tables', 'importing', 'linked-data'],
  recommend: ['paths', 'profile', 'sources', 'ratings', 'ranking', 'reasons', 'results', 'queries'],
  learn: ['training', 'evaluation', 'experiments', 'jobs'],
  serve: ['sparql', 'batch', 'engine', 'cluster', 'access', 'graphql', 'threads', 'http'],
};
const inSrc = Object.entries(JOBS).flatMap(([job, layers]) => layers.map((layer) => `src/${job}/${layer}`));
const LAYERS = [...inSrc.toSpliced(inSrc.indexOf('src/serve/graphql'), 0, 'schema', 'resolvers'), 'src/cli'];

// These get the graph through the interfaces of index/readers.ts, and so cannot write to it.
const READERS = /constraints|recommend|training|evaluation|experiments|access|schema|resolvers/;
const WRITABLE_GRAPH = ['graph.js', 'graph-index.js', 'tables/tables.js'].map((file) => `src/knowledge/index/${file}`);

const foldersIn = (path) =>
  readdirSync(path, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? `${path}/${entry.name}` : []));
const unknown = foldersIn('src')
  .flatMap((job) => (LAYERS.includes(job) ? [] : basename(job) in JOBS ? foldersIn(job) : job))
  .filter((folder) => !LAYERS.includes(folder));
if (unknown.length > 0) throw new Error(`Give these a place among the layers: ${unknown.join(', ')}`);

/** Holds each relative import against the paths that its file must not reach. */
const barredImports = {
  meta: { schema: false },
  create: (context) => ({
    'ImportDeclaration, ImportExpression, ExportNamedDeclaration[source]'({ source }) {
      if (!source.value?.startsWith('.')) return;
      const target = relative(context.cwd, resolve(dirname(context.filename), source.value)).replaceAll(sep, '/');
      if (context.options.some((barred) => target.startsWith(barred)))
        context.report({ node: source, message: `This layer must not import ${target}.` });
    },
  }),
};

const barring = (files, barred) => ({
  files: [files],
  plugins: { layers },
  rules: { 'layers/barred-imports': ['error', ...barred] },
});
const layers = { rules: { 'barred-imports': barredImports } };
const after = (position) => LAYERS.slice(position + 1).map((later) => `${later}/`);
const oneWayImports = [
  barring('src/common/*', after(-1)),
  ...LAYERS.map((layer, position) =>
    barring(`${layer}/**`, [...after(position), ...(READERS.test(layer) ? WRITABLE_GRAPH : [])]),
  ),
];

export default defineConfig(
  { ignores: ['dist/', 'client/generated.ts', 'examples/*/gql/', 'examples/build/'] },
  js.configs.recommended,
  ts.configs.strict,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'schema/**/*.ts', 'resolvers/**/*.ts', 'client/**/*.ts', 'explorer/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  // Decorators add their fields.
  {
    files: ['schema/**'],
    rules: { '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }] },
  },
  oneWayImports,
);
