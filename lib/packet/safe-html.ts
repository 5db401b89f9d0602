import sanitizeHtml from "sanitize-html";

export interface Drawing {
  /** For a sandboxed frame. */
  document: string;
  /** Where its links really lead, to be listed outside the frame. */
  hosts: string[];
  /** The source has more than text and markup: a script, a style sheet or a comment. */
  partial: boolean;
}

const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const look = `body{margin:12px;font:14px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
img{max-width:100%}a{color:#2a48c4;text-decoration:underline}
a::after{content:" [" attr(data-host) "]";font-size:12px}`;

/** Unmatched tags cost the parser the square of their number. */
export function isDrawable(html: string): boolean {
  return html.length <= 500_000 && html.split("<").length <= 6000;
}

/**
 * The frame and its policy already stop scripts and requests. This also removes what they let
 * through (prefetching, navigation), and every colour, size and position, which could hide text.
 */
export function safeHtml(html: string): Drawing {
  const hosts = new Set<string>();
  const word = [/^[a-z\d-]{1,20}$/];
  const body = sanitizeHtml(html, {
    allowedTags: [...sanitizeHtml.defaults.allowedTags, "img", "center", "del", "ins"].filter(
      (tag) => tag !== "bdo" && tag !== "rp",
    ),
    allowedAttributes: {
      "*": ["style", "align", "colspan", "rowspan"],
      a: ["data-host"],
      img: ["src", "alt"],
    },
    allowedStyles: { "*": { "font-weight": word, "font-style": word, "text-align": word } },
    allowedSchemes: ["data"],
    nonTextTags: ["script", "style"],
    transformTags: {
      a: (tagName, { href = "" }) => {
        const url = URL.parse(href);
        const host = url?.host || url?.protocol || "no host";
        hosts.add(host);
        return { tagName, attribs: { "data-host": host } };
      },
      img: (tagName, attribs) => {
        if (attribs.src?.startsWith("data:image/")) return { tagName, attribs };
        const host = URL.parse(attribs.src ?? "")?.host ?? "an attachment";
        const text = `[image from ${host}, not loaded] ${attribs.alt ?? ""}`;
        return { tagName: "small", attribs: {}, text };
      },
    },
  });
  return {
    document: `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><style>${look}</style>${body}`,
    hosts: [...hosts],
    partial: /<(script|style|form|!--)/i.test(html),
  };
}
