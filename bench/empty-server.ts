// Allows every AdmissionReview. Arguments: the port, the certificate file and the key file.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import process from "node:process";

const [port, certFile, keyFile] = process.argv.slice(2);

const server = createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) }, (request, response) => {
  let body = "";
  request
    .on("data", (chunk) => (body += chunk))
    .on("end", () => {
      const uid = body && JSON.parse(body).request.uid;
      const json = JSON.stringify({
        apiVersion: "admission.k8s.io/v1",
        kind: "AdmissionReview",
        response: { uid, allowed: true },
      });
      response
        .writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(json) })
        .end(json);
    });
});
// As in admission. The timeout would create a timer for each request.
server.keepAliveTimeout = 0;
server.listen(Number(port), "127.0.0.1");
