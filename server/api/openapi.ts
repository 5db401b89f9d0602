import { z } from "zod";
import { createDocument, type ZodOpenApiPathsObject } from "zod-openapi";
import { runtime } from "@/lib/platform/runtime";
import { endpoints } from "./endpoints";
import { problemReply } from "./problems";
import { waitQuery } from "./requests";

export function openApiDocument(): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const { method, path, name, needs, summary, body, waits, creates, reply } of endpoints) {
    const content = { "application/json": { schema: reply } };
    (paths[path.replace(":id", "{id}")] ??= {})[method] = {
      operationId: name,
      summary,
      description: needs === "any" ? undefined : `Needs a key that may ${needs}.`,
      requestParams: {
        ...(path.includes(":id") && { path: z.object({ id: z.string() }) }),
        ...(waits && { query: waitQuery }),
      },
      requestBody: body && { required: true, content: { "application/json": { schema: body } } },
      responses: {
        200: { description: creates ? "It had been proposed already" : "Done", content },
        ...(creates && {
          201: { description: "Proposed, and perhaps granted or denied at once", content },
        }),
        default: {
          description: "Refused",
          content: { "application/problem+json": { schema: problemReply } },
        },
      },
    };
  }
  return createDocument({
    openapi: "3.1.0",
    info: {
      title: "Countersign agent API",
      version: "1",
      description: "An agent proposes, waits, redeems and reports. No call here decides.",
    },
    servers: [{ url: `${runtime().config.url}/api/v1` }],
    security: [{ agentKey: [] }],
    components: { securitySchemes: { agentKey: { type: "http", scheme: "bearer" } } },
    paths,
  });
}
