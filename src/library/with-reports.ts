import type {ReportFiles} from '../report/files/report-files.js';
import type {Observe} from '../run/session/observer.js';

/** Observes a run as `observe` does, and writes its report files too. */
export function withReports(observe: Observe, reports: ReportFiles): Observe {
  return (censor) => {
    const observer = observe(censor);
    return {
      take(notices, entry) {
        if (!entry) reports.takeNotices(censor.toShow(notices));
        else if (reports.showsHistory) reports.take(censor.toShow(entry), censor.toShow(notices));
        observer.take(notices, entry);
      },
      tick: (now) => observer.tick(now),
      async finish(report) {
        await observer.finish(report);
        await reports.write(report, (data) => censor.toShow(data));
      },
    };
  };
}
