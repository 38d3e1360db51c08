import { sign, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type ConnectionOptions, connect } from "node:tls";
import { type CertificateOptions, type Credential, createCa, issueCertificate } from "@classgate/pki";
import { expect, test } from "vitest";
import { expectSuccess, type Sandbox, waitUntil } from "../harness/mod.ts";
import {
  createCatalogClient,
  createServiceAccountToken,
  PRIORITY_CLASSES,
  toBearerCredential,
} from "../harness/tenancy-clients.ts";
import { expectStatus } from "./fixtures.ts";
import { describeTenancy } from "./sandbox.ts";

const HOUR_MS = 3_600_000;

function readClusterCa({ dir }: Sandbox): Credential {
  const read = (name: string) => readFileSync(join(dir, "pki", name), "utf8");
  return { cert: read("ca.crt"), key: read("ca.key") };
}

function issueClientCertificate(ca: Credential, options: Partial<CertificateOptions> = {}): Promise<Credential> {
  return issueCertificate(ca, { commonName: "alice", usages: ["client"], ...options });
}

/** Returns the elements of a DER `sequence`, each with its header. */
function splitDerSequence(sequence: Buffer): Buffer[] {
  const readSizes = (offset: number) => {
    const extra = sequence[offset + 1] < 128 ? 0 : sequence[offset + 1] - 128;
    return { header: 2 + extra, body: extra ? sequence.readUIntBE(offset + 2, extra) : sequence[offset + 1] };
  };
  const found: Buffer[] = [];
  for (let offset = readSizes(0).header; offset < sequence.length; offset += found.at(-1).length) {
    found.push(sequence.subarray(offset, offset + readSizes(offset).header + readSizes(offset).body));
  }
  return found;
}

function encodeDerElement(tag: number, ...parts: Buffer[]): Buffer {
  const { length } = Buffer.concat(parts);
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.from([tag, ...size]), ...parts]);
}

/** Returns a valid certificate, signed again without its version and extensions, which makes it one of version 1. */
async function issueVersion1Certificate(ca: Credential): Promise<Credential> {
  const { cert, key } = await issueClientCertificate(ca);
  const [content, algorithm] = splitDerSequence(new X509Certificate(cert).raw);
  const older = encodeDerElement(0x30, ...splitDerSequence(content).slice(1, -1));
  const signature = encodeDerElement(0x03, Buffer.from([0]), sign("sha256", older, ca.key));
  const reissued = new X509Certificate(encodeDerElement(0x30, older, algorithm, signature));
  expect(reissued.verify(new X509Certificate(ca.cert).publicKey)).toBe(true);
  return { cert: reissued.toString(), key };
}

/** Sends one request on a new connection. */
async function sendRequest(sandbox: Sandbox, options: ConnectionOptions) {
  const { hostname, port } = new URL(sandbox.getReplica("catalog").url);
  const socket = connect({ host: hostname, port: Number(port), ca: sandbox.ca, ...options });
  let session: Buffer | undefined;
  socket.on("session", (ticket) => (session = ticket));
  await once(socket, "secureConnect");
  const resumed = socket.isSessionReused();
  socket.write(`GET /apis HTTP/1.1\r\nhost: ${hostname}\r\nconnection: close\r\n\r\n`);
  const code = Number((await text(socket)).split(" ")[1]);
  return { code, resumed, session };
}

describeTenancy("the catalog's authentication", (getSandbox) => {
  test("no credentials and an invalid token are 401, on every path", async () => {
    for (const credential of [{}, toBearerCredential("not-a-token"), { headers: { "x-remote-user": "alice" } }]) {
      for (const path of ["/apis", PRIORITY_CLASSES, `${PRIORITY_CLASSES}?watch=true`]) {
        const response = await createCatalogClient(getSandbox(), credential).request("GET", path);
        expectStatus(response, 401, "Unauthorized", "bearer token or client certificate");
      }
    }
  });

  test("simultaneous requests with one token cause one review", async () => {
    const sandbox = getSandbox();
    const catalog = createCatalogClient(
      sandbox,
      toBearerCredential(await createServiceAccountToken(sandbox, "default", "busy")),
    );
    const getReviewCount = async () =>
      (await sandbox.getReplica("catalog").scrapeMetrics()).getValue("classgate_catalog_token_reviews_total", {
        result: "accepted",
      });
    const before = (await getReviewCount()) ?? 0;
    const responses = await Promise.all(Array.from({ length: 10 }, () => catalog.request("GET", "/apis")));
    expect(responses.map(({ status }) => status)).toEqual(Array(10).fill(200));
    expect(await getReviewCount()).toBe(before + 1);
  });

  test.each(["TLSv1.2", "TLSv1.3"] as const)(
    "an invalid certificate is 401, also on a resumed %s session",
    async (maxVersion) => {
      const sandbox = getSandbox();
      const ca = readClusterCa(sandbox);
      const commonName = /CN=(.*)/.exec(new X509Certificate(ca.cert).subject)?.[1] ?? "";
      const sameNameCa = await createCa({ commonName });
      const forged = await issueClientCertificate(sameNameCa);
      const leaf = await issueClientCertificate(ca, { commonName: "mallory" });
      const underLeaf = await issueClientCertificate(leaf);
      const [past, future] = [new Date(Date.now() - HOUR_MS), new Date(Date.now() + HOUR_MS)];
      const credentials = {
        valid: await issueClientCertificate(ca),
        none: {},
        "self-signed": await createCa({ commonName: "alice" }),
        expired: await issueClientCertificate(ca, { notBefore: new Date(0), notAfter: past }),
        "not yet valid": await issueClientCertificate(ca, { notBefore: future }),
        "of version 1": await issueVersion1Certificate(ca),
        "for servers": await issueClientCertificate(ca, { usages: ["server"] }),
        "of a CA with the same name": { ...forged, cert: forged.cert + sameNameCa.cert },
        "signed by a user's key": { ...underLeaf, cert: underLeaf.cert + leaf.cert },
      };
      for (const [description, credential] of Object.entries(credentials)) {
        const code = description === "valid" ? 200 : 401;
        const first = await sendRequest(sandbox, { ...credential, maxVersion });
        const second = await sendRequest(sandbox, { ...credential, maxVersion, session: first.session });
        expect([first, second], description).toMatchObject([{ code }, { code, resumed: true }]);
      }
    },
  );

  test("a CA is trusted only while the cluster lists it, also on an open connection", async () => {
    const sandbox = getSandbox();
    const metadata = { namespace: "kube-system", name: "extension-apiserver-authentication" };
    const setClientCas = (...trustedCas: Credential[]) => {
      const data = { "client-ca-file": trustedCas.map(({ cert }) => cert).join("") };
      return expectSuccess(sandbox.api.patch({ apiVersion: "v1", kind: "ConfigMap", metadata }, { data }));
    };
    const second = await createCa({ commonName: "second" });
    const credential = await issueClientCertificate(second);
    const getReloadCount = () => sandbox.getReplica("catalog").readLogs().split("reloaded the certificates").length;
    const before = getReloadCount();
    await setClientCas(readClusterCa(sandbox), second);
    await waitUntil(async () => (await sendRequest(sandbox, credential)).code === 200, { interval: 200 });
    const catalog = createCatalogClient(sandbox, credential);
    await expectSuccess(catalog.request("GET", "/apis"));
    await setClientCas(readClusterCa(sandbox));
    await waitUntil(async () => expectStatus(await catalog.request("GET", "/apis"), 401, "Unauthorized", "not valid"));
    // The TLS layer reloads within a second, and then discards its sessions.
    await waitUntil(() => getReloadCount() >= before + 2, { what: "both changes to be loaded" });
  });

  test("a certificate that expires stops working on its open connection and its session", async () => {
    const sandbox = getSandbox();
    const ca = readClusterCa(sandbox);
    // A slow machine may need a longer lifetime to see the certificate work at all.
    for (let lifetimeMs = 1500; ; lifetimeMs *= 2) {
      const notAfter = new Date(Date.now() + lifetimeMs);
      const credential = await issueClientCertificate(ca, { notAfter });
      const catalog = createCatalogClient(sandbox, credential);
      const [{ status }, { code, session }] = [
        await catalog.request("GET", "/apis"),
        await sendRequest(sandbox, credential),
      ];
      if (Date.now() > notAfter.getTime() - 1000) continue;
      expect([status, code]).toEqual([200, 200]);
      await sleep(notAfter.getTime() - Date.now() + 50);
      expect((await catalog.request("GET", "/apis")).status).toBe(401);
      expect(await sendRequest(sandbox, { ...credential, session })).toMatchObject({ code: 401, resumed: true });
      return;
    }
  });
});
