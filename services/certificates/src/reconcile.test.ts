import { X509Certificate } from "node:crypto";
import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CA_SECRET, reconcileCertificates } from "./reconcile.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const OVERLAP = 10 * MINUTE;

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

/** Secrets and a caBundle in memory, with the history of what they held. */
function createFakeCluster() {
  const leaves = ["server", "client"].map((secret) => ({
    secret,
    commonName: secret,
    dnsNames: [`${secret}.example`],
    ipAddresses: [],
    usages: [secret],
  }));
  const secrets = Object.fromEntries(
    [CA_SECRET, "server", "client"].map((name) => [name, { files: {}, renew: false }]),
  );
  const state = { leaves, secrets, caBundle: "", writes: 0, broken: "", pass };

  const stored = (name) => ({
    ...secrets[name],
    async write(files, { renewed }) {
      if (state.broken === name) throw new Error(`cannot write ${name}`);
      secrets[name] = { files, renew: secrets[name].renew && !renewed };
      state.writes++;
      return stored(name);
    },
  });
  function pass(afterMs = 0) {
    vi.setSystemTime(Date.now() + afterMs);
    return reconcileCertificates({
      leaves,
      certificateLifetimeMs: 90 * DAY,
      authorityLifetimeMs: 900 * DAY,
      overlapMs: OVERLAP,
      log: { info() {} },
      getTime: Date.now,
      readSecret: async (name) => stored(name),
      async injectCaBundle(trusted) {
        if (state.broken === "webhooks") throw new Error("cannot write webhooks");
        state.caBundle = trusted;
      },
      onExpiry() {},
    });
  }
  return state;
}

const trustedCas = (bundle) =>
  bundle.match(/-----BEGIN.+?END CERTIFICATE-----/gs).map((pem) => new X509Certificate(pem));
const isTrusted = (bundle, cert) => trustedCas(bundle).some((ca) => new X509Certificate(cert).verify(ca.publicKey));
const getCertificate = (state, name) => state.secrets[name].files["tls.crt"];

test("empty Secrets are populated in one reconcile, and the next writes nothing", async () => {
  const state = createFakeCluster();
  await state.pass();
  expect(isTrusted(state.caBundle, getCertificate(state, "server"))).toBe(true);
  expect(state.secrets.client.files["ca.crt"]).toBe(state.caBundle);
  const { writes } = state;
  await state.pass(59 * DAY);
  expect(state.writes).toBe(writes);
});

test.each([
  ["two thirds of its lifetime pass", () => vi.setSystemTime(Date.now() + 61 * DAY)],
  ["it has expired", () => vi.setSystemTime(Date.now() + 91 * DAY)],
  ["renewal is requested", (state) => Object.assign(state.secrets.server, { renew: true })],
  ["a name is added", (state) => state.leaves[0].dnsNames.push("more.example")],
  ["its key is corrupt", (state) => Object.assign(state.secrets.server.files, { "tls.key": "?" })],
  [
    "its key belongs to another certificate",
    (state) => Object.assign(state.secrets.server.files, { "tls.key": state.secrets.client.files["tls.key"] }),
  ],
])("a certificate is replaced, once and under the same CA, when %s", async (_, change) => {
  const state = createFakeCluster();
  await state.pass();
  const [old, bundle] = [getCertificate(state, "server"), state.caBundle];
  change(state);
  await state.pass();
  const renewed = getCertificate(state, "server");
  expect(renewed).not.toBe(old);
  expect(isTrusted(bundle, renewed)).toBe(true);
  await state.pass();
  expect(getCertificate(state, "server")).toBe(renewed);
});

test("a CA is rotated before it expires, and replaced immediately if it has expired", async () => {
  const state = createFakeCluster();
  await state.pass();
  const first = state.caBundle;
  await state.pass(599 * DAY);
  await state.pass(2 * DAY);
  expect(trustedCas(state.caBundle)).toHaveLength(2);
  expect(isTrusted(first, getCertificate(state, "server"))).toBe(true);

  await state.pass(1000 * DAY);
  expect(trustedCas(state.caBundle)).toHaveLength(1);
  expect(isTrusted(state.caBundle, getCertificate(state, "server"))).toBe(true);
});

test("through rotations, lost keys and failed writes, peers up to one overlap behind trust each other", async () => {
  const step = fc.record({
    minutes: fc.integer({ min: 1, max: 12 }),
    broken: fc.constantFrom("", "", "", "webhooks", "server", "client", CA_SECRET),
    event: fc.constantFrom("", "", "", "", "renew", "rotate"),
  });
  const property = fc.property(fc.boolean(), fc.array(step, { minLength: 6, maxLength: 12 }), async (lost, steps) => {
    const state = createFakeCluster();
    let visible = [];
    const pass = async (afterMs) => {
      const snapshot = () => ({
        at: Date.now(),
        bundles: [state.caBundle, state.secrets.server.files["ca.crt"], state.secrets.client.files["ca.crt"]],
        certificates: [getCertificate(state, "server"), getCertificate(state, "client")],
      });
      vi.setSystemTime(Date.now() + afterMs);
      visible = [...visible.filter(({ at }) => at > Date.now() - OVERLAP), snapshot()];
      await state.pass().catch((err) => expect(err.message).toBe(`cannot write ${state.broken}`));
      const all = [...visible, snapshot()];
      for (const bundle of new Set(all.flatMap(({ bundles }) => bundles))) {
        for (const cert of new Set(all.flatMap(({ certificates }) => certificates)))
          expect(isTrusted(bundle, cert)).toBe(true);
      }
    };

    await state.pass();
    const first = state.caBundle;
    Object.assign(state.secrets[CA_SECRET], lost ? { files: {} } : { renew: true });
    for (const { minutes, broken, event } of steps) {
      state.broken = broken;
      if (event) state.secrets[event === "renew" ? "server" : CA_SECRET].renew = true;
      await pass(minutes * MINUTE);
    }
    state.broken = "";
    for (let round = 0; round < 4; round++) await pass(OVERLAP);

    expect(trustedCas(state.caBundle)).toHaveLength(1);
    expect(isTrusted(first, getCertificate(state, "client"))).toBe(false);
    expect(state.secrets.server.renew).toBe(false);
  });
  await fc.assert(property, { seed: 8, numRuns: 10 });
});
