// @ts-check
// Prints, as JSON, the named functions, classes and methods that the TypeScript compiler parses.
// Usage: node typescript_entities.mjs FOLDER_WITH_NODE_MODULES < NUL-separated paths

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** @typedef {import("typescript").Node} Node */

/** @type {typeof import("typescript")} */
const ts = createRequire(path.resolve(process.argv[2], "index.js"))("typescript");

/**
 * Whether it gives its right side a name. `module.exports = …` gives none.
 * @param {import("typescript").BinaryExpression} node
 */
function isAssignment({ left, operatorToken: { kind } }) {
  const { FirstAssignment, LastAssignment } = ts.SyntaxKind;
  return FirstAssignment <= kind && kind <= LastAssignment && left.getText() !== "module.exports";
}

/**
 * What gives a function or class its name: a variable, field or key that holds it, or else itself.
 * @param {Node} node
 * @returns {{ name: Node | undefined, declaration: Node }}
 */
function naming(node) {
  let holder = node.parent;
  while (
    ts.isParenthesizedExpression(holder) ||
    ts.isAsExpression(holder) ||
    ts.isSatisfiesExpression(holder)
  ) {
    holder = holder.parent;
  }
  if (ts.isExpression(node)) {
    if (
      ts.isVariableDeclaration(holder) ||
      ts.isPropertyDeclaration(holder) ||
      ts.isPropertyAssignment(holder)
    ) {
      return { name: holder.name, declaration: holder };
    }
    if (ts.isBinaryExpression(holder) && isAssignment(holder)) {
      const target = holder.left;
      if (ts.isIdentifier(target)) return { name: target, declaration: holder };
      if (ts.isPropertyAccessExpression(target)) return { name: target.name, declaration: holder };
    }
  }
  return { name: "name" in node ? /** @type {Node} */ (node.name) : undefined, declaration: node };
}

/**
 * @param {string} file
 * @returns {{ path: string, name: string, end: number }[]}
 */
function definitions(file) {
  const source = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true);
  /** @type {ReturnType<typeof definitions>} */
  const found = [];
  /** @param {Node} node */
  const visit = (node) => {
    if (ts.isClassLike(node) || (ts.isFunctionLike(node) && "body" in node && node.body)) {
      const { name, declaration } = naming(node);
      const written = name && ts.isStringLiteral(name) ? name.text : name?.getText();
      const text = ts.isConstructorDeclaration(node) ? "constructor" : written;
      const end = source.getLineAndCharacterOfPosition(declaration.end).line + 1;
      if (text) found.push({ path: file, name: text, end });
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found;
}

const files = readFileSync(0, "utf8").split("\0").filter(Boolean);
console.log(JSON.stringify(files.flatMap(definitions)));
