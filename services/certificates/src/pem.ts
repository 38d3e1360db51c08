import { createPrivateKey, X509Certificate } from "node:crypto";

/** A Secret's data, as text. */
export type SecretData = Readonly<Record<string, string>>;

/** Returns the certificate in tls.crt, if tls.key is its key and it has not expired. */
export function parseValidCertificate(files: SecretData, now: number): X509Certificate | undefined {
  try {
    const certificate = new X509Certificate(files["tls.crt"] ?? "");
    const matches = certificate.checkPrivateKey(createPrivateKey(files["tls.key"] ?? ""));
    return matches && getExpiryTime(certificate) > now ? certificate : undefined;
  } catch {
    return undefined;
  }
}

export function getExpiryTime(certificate: X509Certificate): number {
  return Date.parse(certificate.validTo);
}

/** True if two thirds of the lifetime of `certificate` have passed at `now`. */
export function isRenewalDue(certificate: X509Certificate, now: number): boolean {
  return getExpiryTime(certificate) - now < (getExpiryTime(certificate) - Date.parse(certificate.validFrom)) / 3;
}

/** True if an unexpired CA in the PEM `bundle` signed `certificate`. */
export function isSignedBy(certificate: X509Certificate, bundle: string, now: number): boolean {
  return bundle.split(/(?=-----BEGIN CERTIFICATE-----)/).some((pem) => {
    try {
      const ca = new X509Certificate(pem);
      return getExpiryTime(ca) > now && certificate.verify(ca.publicKey);
    } catch {
      return false;
    }
  });
}
