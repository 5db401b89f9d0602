import sanitizeHtml from "sanitize-html";

export const longestRenderedHtml = 500_000;

const policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const look = `body{margin:12px;font:14px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}
a{color:#2a48c4;text-decoration:underline}
a[data-host]::after{content:" [" attr(data-host) "]";font-size:12px;text-decoration:none}`;

/**
 * An agent's HTML as a document for a sandboxed frame. The frame and the policy already stop
 * scripts and requests. This also removes what they let through (prefetching, navigation), and
 * puts each link's real host beside its text.
 */
export function safeHtml(html: string): string {
  const body = sanitizeHtml(html, {
    allowedTags: [...sanitizeHtml.defaults.allowedTags, "img", "center", "font", "del", "ins"],
    allowedAttributes: {
      "*": [
        "style",
        "dir",
        "align",
        "valign",
        "width",
        "height",
        "bgcolor",
        "color",
        "colspan",
        "rowspan",
      ],
      a: ["data-host"],
      img: ["src", "alt"],
    },
    allowedSchemes: ["data"],
    parseStyleAttributes: false,
    transformTags: {
      a: (tagName, { href = "", style = "" }) => {
        const url = URL.parse(href);
        return {
          tagName,
          attribs: { style, "data-host": url?.host || url?.protocol || "no host" },
        };
      },
      img: (tagName, attribs) => {
        if (attribs.src?.startsWith("data:image/")) return { tagName, attribs };
        const host = URL.parse(attribs.src ?? "")?.host ?? "an attachment";
        return {
          tagName: "small",
          attribs: {},
          text: `[image from ${host}, not loaded] ${attribs.alt ?? ""}`,
        };
      },
    },
  });
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}"><style>${look}</style>${body}`;
}
