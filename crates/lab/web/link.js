/* Reads a link's fragment. It is the other half of `Exercise::fragment`; the core checks the model and the options. */

const LINK_KEYS = ["v", "lang", "model", "data"];
/** The last pair of a link of version 2. Version 1 has none, so it cannot show that it was cut short. */
const LINK_END = "&end=1";

/**
 * @param {string} fragment
 * @returns {{ language: string | null, exercise: import("./state.js").Exercise } | "cut-link" | "unknown-link"} the link, or the message that says why it is none
 */
export function parseLink(fragment) {
  const version = new URLSearchParams(fragment).get("v");
  if ("v=".startsWith(fragment) || (version === "2" && !fragment.endsWith(LINK_END))) return "cut-link";
  if (version !== "1" && version !== "2") return "unknown-link";
  try {
    decodeURIComponent(fragment);
  } catch {
    return "cut-link";
  }
  const pairs = new URLSearchParams(version === "2" ? fragment.slice(0, -LINK_END.length) : fragment);
  const names = [...new Set(pairs.keys())].filter((name) => !LINK_KEYS.includes(name));
  const options = Object.fromEntries(names.map((name) => [name, pairs.getAll(name)]));
  return { language: pairs.get("lang"), exercise: { model: pairs.get("model") ?? "", options, data: pairs.get("data") } };
}
