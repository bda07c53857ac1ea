// Writes a report as JUnit XML, which CI services turn into a list of tests.
import junit, { type Builder } from 'junit-report-builder';
import { writeWholeFile } from '../files/write-file.ts';
import { groupsOf, type Report } from './report.ts';

/** The library ends a CDATA section at the second `]]>` in it, even one that appears when it drops what XML forbids. */
function bodyOf(lines: string[]): string {
  const allowed = lines.join('\n').replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '');
  return allowed.replaceAll(']]>', ']] >');
}

/** A group is a suite, and the facts are the properties of each. */
export function writeJunit(path: string, { title, facts, entries, selection }: Report): void {
  // Its declarations describe CommonJS, and its ES module is what loads.
  const builder = (junit as unknown as Builder).newBuilder().name(title);
  const properties = { ...facts, ...(selection && { 'Limited by': selection.options }) };
  for (const [group, members] of groupsOf(entries)) {
    const suite = builder.testSuite().name(group);
    for (const [name, value] of Object.entries(properties)) suite.property(name, value);
    for (const { name, severity, status, summary, details = [], commands = [], seconds } of members) {
      const test = suite.testCase().className(group).name(name);
      if (seconds !== undefined) test.time(Number(seconds.toFixed(3)));
      const message = summary ?? status;
      const text = bodyOf([message, ...details, ...commands.map(({ purpose, line }) => `${purpose}: ${line}`)]);
      if (severity === 'failed') test.failure(message, status).stacktrace(text);
      else if (severity === 'error') test.error(message, status, text);
      else if (severity === 'skipped') test.skipped().standardOutput(text);
      else if (severity === 'notice') test.standardOutput(text);
    }
  }
  writeWholeFile(path, builder.build());
}
