import type { JsonObject } from "../../json.js";
import { configFor, type Config } from "./config.js";
import { fingerprint, nameOfServer } from "./names.js";
import type { Upstream } from "./upstream.js";
import { fieldsOf } from "./wire.js";

/** Tool definitions, by name. */
export type Tools = Map<string, JsonObject>;

export interface ServerSettings {
  /** Default: what the server calls itself. */
  name?: string;
  /** Its command or its URL. */
  address: string[];
  config: Config;
}

export function isReadOnly(definition: JsonObject | undefined): boolean {
  return fieldsOf(definition?.annotations).readOnlyHint === true;
}

export function declares(definition: JsonObject | undefined, argument: string): boolean {
  return Object.hasOwn(fieldsOf(fieldsOf(definition?.inputSchema).properties), argument);
}

/** What the proxy knows of the server. It lists the tools for itself, since a client need not. */
export class Server {
  readonly upstream: Upstream;
  readonly #settings: ServerSettings;
  #tools?: Promise<Tools>;

  constructor(upstream: Upstream, settings: ServerSettings) {
    this.upstream = upstream;
    this.#settings = settings;
  }

  get name(): string {
    return this.#settings.name ?? nameOfServer(this.upstream.name);
  }

  get config(): Config {
    return configFor(this.upstream.name, this.#settings.config);
  }

  /** Covers the address too, so that a grant for a staging server is not used by its namesake. */
  versionOf(definition: JsonObject | undefined): string {
    return fingerprint([this.#settings.address, definition ?? null]);
  }

  tools(): Promise<Tools> {
    return (this.#tools ??= this.#list().catch((error: unknown) => {
      this.forgetTools();
      throw error;
    }));
  }

  async find(name: string): Promise<JsonObject | undefined> {
    return (await this.#tools)?.get(name) ?? this.findAnew(name);
  }

  /** A server need not announce a change. */
  async findAnew(name: string): Promise<JsonObject | undefined> {
    this.forgetTools();
    return (await this.tools()).get(name);
  }

  forgetTools(): void {
    this.#tools = undefined;
  }

  async #list(): Promise<Tools> {
    const tools: Tools = new Map();
    const signal = patience();
    for (let page: JsonObject = {}; ;) {
      const { result } = await this.upstream.request("tools/list", page, { signal });
      for (const tool of [result?.tools].flat().map(fieldsOf)) {
        if (typeof tool.name === "string") tools.set(tool.name, tool);
      }
      if (!result?.nextCursor) return tools;
      page = { cursor: result.nextCursor };
    }
  }
}

/** For the requests that the proxy makes on its own account, while a client waits. */
export function patience(): AbortSignal {
  const controller = new AbortController();
  const giveUp = (): void => controller.abort(new Error("The MCP server did not answer in 10 s"));
  setTimeout(giveUp, 10_000).unref();
  return controller.signal;
}
