// Puts the explorer, GraphiQL and the SPARQL engine into the package, so that users need not install what they are made of.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const FILES = {
  'graphiql.js': 'graphiql/dist/index.umd.js',
  'graphiql.css': 'graphiql/dist/style.css',
  'graphiql.LICENSE': 'graphiql/LICENSE',
  'react.js': 'react/umd/react.production.min.js',
  'react-dom.js': 'react-dom/umd/react-dom.production.min.js',
  'react.LICENSE': 'react/LICENSE',
};

mkdirSync('dist/graphiql', { recursive: true });
for (const [name, origin] of Object.entries(FILES)) copyFileSync(`node_modules/${origin}`, `dist/graphiql/${name}`);

for (const [entry, page, outdir] of [
  ['explorer/main.tsx', 'explorer/index.html', 'dist/explorer'],
  ['explorer/graphiql/start.ts', 'explorer/graphiql/index.html', 'dist/graphiql'],
]) {
  await build({ entryPoints: [entry], outdir, bundle: true, minify: true, target: 'es2022', legalComments: 'eof' });
  copyFileSync(page, `${outdir}/index.html`);
}

const { metafile } = await build({
  entryPoints: ['src/serve/sparql/comunica.ts'],
  outfile: 'dist/src/serve/sparql/comunica.js',
  bundle: true,
  minifyWhitespace: true,
  // Comunica's build for browsers leaves out its command line and its HTTP service, and runs in Node as it is.
  platform: 'browser',
  format: 'esm',
  metafile: true,
});

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  );
}

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);
writeFileSync('dist/src/serve/sparql/comunica.LICENSE', [...packages].sort().map(noticeOf).join('\n\n---\n\n'));
