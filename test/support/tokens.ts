import { SignJWT } from 'jose';

export const SECRET = 'a-secret-for-tests-that-is-long-enough';
export const FEED_KEY = 'a-feed-key-for-tests';
export const BACKEND_KEY = 'a-backend-key-for-tests';
export const ACCESS = {
  jwtSecret: SECRET,
  backendKey: BACKEND_KEY,
  feedKey: FEED_KEY,
  metricsKey: 'a-metrics-key-for-tests',
  public: true,
  rateLimit: 1e6,
};

export const tokenOf = (sub, claims = {}, { alg = 'HS256', key = Buffer.from(SECRET), ...header } = {}) =>
  new SignJWT({ sub, exp: Math.floor(Date.now() / 1000) + 600, ...claims })
    .setProtectedHeader({ alg, ...header })
    .sign(key);
