import { createPrivateKey, X509Certificate } from "node:crypto";
import { expect, test } from "vitest";
import { createCa, issueCertificate } from "./mod.ts";

test("a certificate carries its names, usages and dates, and only its CA verifies it", async () => {
  const ca = await createCa({ commonName: "one" });
  const caWithSameName = await createCa({ commonName: "one" });
  const { cert, key } = await issueCertificate(ca, {
    commonName: "#alice",
    organizations: ["oil", "gas"],
    dnsNames: ["a.example"],
    ipAddresses: ["127.0.0.1"],
    usages: ["client"],
    notBefore: new Date("2020-01-01T00:00:00Z"),
    notAfter: new Date("2021-01-01T00:00:00Z"),
  });

  const parsed = new X509Certificate(cert);
  expect({ ...parsed.toLegacyObject().subject }).toEqual({ CN: "#alice", O: ["oil", "gas"] });
  expect(parsed.subjectAltName).toBe("DNS:a.example, IP Address:127.0.0.1");
  expect(parsed.keyUsage).toEqual(["1.3.6.1.5.5.7.3.2"]);
  expect(new Date(parsed.validTo)).toEqual(new Date("2021-01-01T00:00:00Z"));
  expect(parsed.ca).toBe(false);
  expect(parsed.checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect(parsed.verify(new X509Certificate(ca.cert).publicKey)).toBe(true);
  expect(parsed.verify(new X509Certificate(caWithSameName.cert).publicKey)).toBe(false);
});
