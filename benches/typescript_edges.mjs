// @ts-check
// Prints, as JSON, what the TypeScript compiler makes of every import in the current repository.
// Usage: node typescript_edges.mjs FOLDER_WITH_NODE_MODULES < NUL-separated paths

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** @typedef {import("typescript").ParsedCommandLine} Project */

/** @type {typeof import("typescript")} */
const ts = createRequire(path.resolve(process.argv[2], "index.js"))("typescript");

/** @type {Map<string, Project[]>} */
const projectsByConfig = new Map();

/**
 * The project of a config, and then those that it refers to.
 * @param {string} config
 * @returns {Project[]}
 */
function projects(config) {
  const known = projectsByConfig.get(config);
  if (known) return known;
  projectsByConfig.set(config, []);
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => {} };
  const own = ts.getParsedCommandLineOfConfigFile(config, {}, host);
  const referred = (own?.projectReferences ?? []).map((it) => ts.resolveProjectReferencePath(it));
  const all = own ? [own, ...referred.flatMap(projects)] : [];
  projectsByConfig.set(config, all);
  return all;
}

/**
 * The options of the nearest project that lists `file`, or else of the nearest config. Resolution is
 * always a bundler's, the most lenient, so that the compiler finds all that it can.
 * @param {string} file
 * @returns {import("typescript").CompilerOptions}
 */
function optionsFor(file) {
  const configs = ["tsconfig.json", "jsconfig.json"]
    .flatMap((name) => ts.findConfigFile(path.dirname(file), ts.sys.fileExists, name) ?? [])
    .sort((a, b) => b.length - a.length);
  const candidates = configs.flatMap(projects);
  const owner = candidates.find((it) => it.fileNames.includes(file)) ?? candidates[0];
  return {
    ...owner?.options,
    allowJs: true,
    resolveJsonModule: true,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  };
}

/**
 * @param {import("typescript").Node} node
 * @returns {import("typescript").Node | undefined}
 */
function specifierOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) {
    return node.argument.literal;
  }
  if (!ts.isCallExpression(node)) return undefined;
  const callee = node.expression;
  const isRequire = ts.isIdentifier(callee) && callee.text === "require";
  return isRequire || callee.kind === ts.SyntaxKind.ImportKeyword ? node.arguments[0] : undefined;
}

/** @param {string} relative */
function importsOf(relative) {
  const file = path.resolve(relative);
  const source = ts.createSourceFile(file, ts.sys.readFile(file) ?? "", ts.ScriptTarget.Latest);
  const options = optionsFor(file);
  /** @type {{ specifier: string, first: number, last: number, target: string | null }[]} */
  const imports = [];
  /** @param {number} position */
  const lineAt = (position) => source.getLineAndCharacterOfPosition(position).line + 1;
  /** @param {import("typescript").Node} node */
  const visit = (node) => {
    const literal = specifierOf(node);
    if (literal && ts.isStringLiteralLike(literal)) {
      const { resolvedModule } = ts.resolveModuleName(literal.text, file, options, ts.sys);
      imports.push({
        specifier: literal.text,
        first: lineAt(node.getStart(source)),
        last: lineAt(node.end),
        target: resolvedModule ? path.relative(".", resolvedModule.resolvedFileName) : null,
      });
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return imports;
}

const files = readFileSync(0, "utf8").split("\0").filter(Boolean);
console.log(JSON.stringify(Object.fromEntries(files.map((file) => [file, importsOf(file)]))));
