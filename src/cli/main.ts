#!/usr/bin/env node
// graphql-js reads this as it loads, and runs at half speed without it.
process.env.NODE_ENV ??= 'production';

await (await import('./program.js')).run();
