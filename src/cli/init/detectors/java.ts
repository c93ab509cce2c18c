import {basename} from 'node:path';
import type {Detected, Detector} from '../detector.js';
import type {Project} from '../project.js';

const SOURCE = /^src\/main\/.*\.(?:java|kt)$/;

/** The JVM is started directly, since stress restarts the operator and a build tool would add seconds each time. */
export const java: Detector = (project) => {
  const file = ['pom.xml', 'build.gradle.kts', 'build.gradle'].find((name) =>
    /javaoperatorsdk|quarkus-operator-sdk/.test(project.read(name)),
  );
  if (file === undefined || project.find(SOURCE).length === 0) return undefined;
  const isQuarkus = project.read(file).includes('quarkus-operator-sdk');
  return {
    what: 'a Java Operator SDK project',
    groups: project.find(SOURCE).flatMap((source) => groupIn(project.read(source)) ?? []),
    ...(file === 'pom.xml' ? maven(project, isQuarkus) : gradle(project, isQuarkus)),
  };
};

/** `@Group("example.com")`, or `@Group(GROUP)` with the constant in the same file. */
function groupIn(source: string): string | undefined {
  const [, literal, constant] = /@Group\((?:"([^"]+)"|(?:\w+\.)?(\w+)\))/.exec(source) ?? [];
  return literal ?? (constant && new RegExp(`\\b${constant}\\s*=\\s*"([^"]+)"`).exec(source)?.[1]);
}

function quarkus(build: string, output: string): Partial<Detected> {
  return {
    build,
    command: ['java', '-jar', `${output}/quarkus-app/quarkus-run.jar`],
    generatedCrds: `${output}/kubernetes`,
  };
}

function maven(project: Project, isQuarkus: boolean): Partial<Detected> {
  const build = `${project.has('mvnw') ? './mvnw' : 'mvn'} -DskipTests package`;
  if (isQuarkus) return quarkus(build, 'target');
  const [main] = project.find(SOURCE, /static void main\(|^fun main\(/m);
  const name = main?.replace(/^src\/main\/\w+\/|\.java$/g, '').replace(/\.kt$/, 'Kt');
  return {
    build: `${build} dependency:copy-dependencies -DincludeScope=runtime`,
    command: name ? ['java', '-cp', 'target/classes:target/dependency/*', name.replaceAll('/', '.')] : undefined,
    generatedCrds: 'target/classes/META-INF/fabric8',
  };
}

function gradle(project: Project, isQuarkus: boolean): Partial<Detected> {
  const tool = project.has('gradlew') ? './gradlew' : 'gradle';
  if (isQuarkus) return quarkus(`${tool} quarkusBuild`, 'build');
  const settings = project.read('settings.gradle.kts') + project.read('settings.gradle');
  const name = /rootProject\.name\s*=\s*["']([^"']+)/.exec(settings)?.[1] ?? basename(project.root);
  return {
    build: `${tool} installDist`,
    command: [`build/install/${name}/bin/${name}`],
    generatedCrds: 'build/classes/java/main/META-INF/fabric8',
  };
}
