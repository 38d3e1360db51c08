// Callers with tokens have no certificate, so the TLS layer accepts every client and only records its verification
// result. That result is used only after a full handshake, since a resumed session does not repeat the verification.
import { X509Certificate } from "node:crypto";
import type { DetailedPeerCertificate, TLSSocket } from "node:tls";
import { LRUCache } from "lru-cache";
import type { User } from "./user.ts";

interface Identity {
  readonly user: User;
  /** From the client's certificate upwards. */
  readonly chain: readonly X509Certificate[];
}

/** A user with the expiry time of that result, or the reason why the certificate was rejected. */
type AuthenticationResult = { user: User; expires: number } | string;

const MAX_CHAIN_LENGTH = 5;
const MAX_CACHED_IDENTITIES = 2000;
/** The version field of an X.509 v3 certificate, which follows two headers of at most four bytes. */
const VERSION_3 = Buffer.from([0xa0, 3, 2, 1, 2]);
const UNTRUSTED = "is not valid now for a client of this cluster";

export function parseCaBundle(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.map((block) => new X509Certificate(block));
}

/** Returns a function that maps a socket to its user, to a rejection reason, or to undefined if it has no certificate. */
export function createCertificateAuthenticator(
  getTrustedCas: () => readonly X509Certificate[],
): (socket: TLSSocket) => User | string | undefined {
  /** The certificates that have passed a full handshake, by fingerprint. Only these are accepted on a resumed session. */
  const verifiedIdentities = new LRUCache<string, Identity>({ max: MAX_CACHED_IDENTITIES });
  const connections = new WeakMap<TLSSocket, { trustedCas: unknown; result: AuthenticationResult | undefined }>();

  const authenticateSocket = (
    socket: TLSSocket,
    trustedCas: readonly X509Certificate[],
  ): AuthenticationResult | undefined => {
    const peer = socket.getPeerCertificate(true);
    if (!peer?.raw) return undefined;
    // The TLS layer's result is relied on only for the version that both runtimes fully support.
    if (!Buffer.from(peer.raw.subarray(0, 8 + VERSION_3.length)).includes(VERSION_3))
      return "must be of X.509 version 3";
    const fingerprint = new X509Certificate(peer.raw).fingerprint256;
    if (!socket.isSessionReused()) {
      if (!socket.authorized) return UNTRUSTED;
      verifiedIdentities.set(fingerprint, getPeerIdentity(peer));
    }
    const identity = verifiedIdentities.get(fingerprint);
    const expires = identity && getTrustExpiry(identity.chain, trustedCas);
    if (!identity || !expires) return UNTRUSTED;
    return identity.user.username ? { user: identity.user, expires } : "has no common name";
  };

  return (socket) => {
    const trustedCas = getTrustedCas();
    let cached = connections.get(socket);
    if (cached?.trustedCas !== trustedCas) {
      cached = { trustedCas, result: authenticateSocket(socket, trustedCas) };
      connections.set(socket, cached);
    }
    const { result } = cached;
    if (typeof result !== "object") return result;
    return Date.now() <= result.expires ? result.user : UNTRUSTED;
  };
}

/** As in Kubernetes, the last common name is the user, and the organizations are groups. */
function getPeerIdentity(peer: DetailedPeerCertificate): Identity {
  const chain: X509Certificate[] = [];
  for (let link = peer; link?.raw && chain.length < MAX_CHAIN_LENGTH; link = link.issuerCertificate) {
    chain.push(new X509Certificate(link.raw));
  }
  const username = [peer.subject?.CN ?? []].flat().at(-1) ?? "";
  return { chain, user: { username, groups: [peer.subject?.O ?? [], "system:authenticated"].flat() } };
}

/** Returns when the chain stops being trusted. A certificate can expire, or a CA be removed, during a connection or session. */
function getTrustExpiry(
  [certificate, ...issuers]: readonly X509Certificate[],
  trustedCas: readonly X509Certificate[],
): number | undefined {
  if (!certificate) return undefined;
  const isSignedBy = (issuer: X509Certificate | undefined): boolean =>
    issuer !== undefined && certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
  const anchors = trustedCas.filter(isSignedBy).map(({ validTo }) => Date.parse(validTo));
  const issuerExpiry =
    anchors.length > 0 ? Math.max(...anchors) : isSignedBy(issuers[0]) && getTrustExpiry(issuers, trustedCas);
  return issuerExpiry ? Math.min(issuerExpiry, Date.parse(certificate.validTo)) : undefined;
}
