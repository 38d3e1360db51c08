import * as fc from "fast-check";
import { expect, test } from "vitest";
import { BadRequestError, createForbiddenStatus, encodeResponse, parseReview } from "./review.ts";

const request = { uid: "u", operation: "CREATE", resource: { version: "v1", resource: "pods" }, object: {} };
const encodeReview = (fields) =>
  JSON.stringify({ apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", request: { ...request, ...fields } });

test.each([
  ["", "the body is not JSON"],
  [encodeReview({}).slice(0, -5), "the body is not JSON"],
  ["[]", "the body"],
  [encodeReview({}).replace("/v1", "/v1beta1"), "apiVersion"],
  [encodeReview({ uid: "" }), "request.uid"],
  [encodeReview({ operation: "create" }), "request.operation"],
  [encodeReview({ resource: null }), "request.resource"],
  [encodeReview({ namespace: "a.>" }), "request.namespace"],
  [encodeReview({ object: [] }), "request.object"],
  [encodeReview({ object: null }), "request.object is missing"],
  [encodeReview({ operation: "UPDATE" }), "request.oldObject is missing"],
  [encodeReview({ userInfo: { groups: [1] } }), "request.userInfo.groups"],
  [encodeReview({ dryRun: "true" }), "request.dryRun"],
])("a malformed review is a 400 that names the cause: %#", (body, cause) => {
  expect(() => parseReview(body)).toThrow(
    expect.objectContaining({ status: 400, message: expect.stringContaining(cause) }),
  );
});

test("any JSON in any field produces a request or a 400, and never another error", async () => {
  const field = fc.constantFrom(
    ...Object.keys(request),
    "kind",
    "name",
    "namespace",
    "userInfo",
    "oldObject",
    "dryRun",
  );
  const property = fc.property(field, fc.jsonValue(), (name, value) => {
    try {
      return typeof parseReview(encodeReview({ [name]: value })).uid === "string";
    } catch (err) {
      return err instanceof BadRequestError && err.status === 400;
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 1000 });
});

test("a response encodes any text unchanged", async () => {
  const property = fc.property(fc.string({ unit: "grapheme", minLength: 1 }), (text) => {
    const auditAnnotations = { tenant: text };
    const denial = JSON.parse(
      encodeResponse(text, { status: createForbiddenStatus(text), warnings: [text], auditAnnotations }),
    );
    expect(denial).toEqual({
      apiVersion: "admission.k8s.io/v1",
      kind: "AdmissionReview",
      response: { uid: text, allowed: false, status: createForbiddenStatus(text), warnings: [text], auditAnnotations },
    });
    const patch = [{ op: "add", path: "/spec/name", value: text }];
    const { response } = JSON.parse(encodeResponse("u", { patch, warnings: [] }));
    expect(response).toEqual({
      uid: "u",
      allowed: true,
      patchType: "JSONPatch",
      patch: Buffer.from(JSON.stringify(patch)).toString("base64"),
    });
  });
  await fc.assert(property, { seed: 7 });
});
