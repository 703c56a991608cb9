// The words of the chart.

/** @type {Texts} */
export const CHART = {
  chartTitle: ["Outcomes and answer times", "結果と応答時間"],
  chartRange: ["Period of the chart", "グラフの期間"],
  "chartRange.day": ["24 hours", "24時間"],
  "chartRange.week": ["7 days", "7日間"],
  "chartRange.month": ["30 days", "30日間"],
  "chart.period": ["From", "開始"],
  "chart.succeeded": ["Succeeded", "成功"],
  "chart.failed": ["Failed", "失敗"],
  "chart.median": ["Median", "中央値"],
  "chart.slow": ["95% within", "95%値"],
  chartOutcomes: [
    "Attempts: {succeeded} succeeded, {failed} failed.",
    "試行は成功{succeeded}回、失敗{failed}回でした。",
  ],
  chartTimes: [
    "Answer times. The latest, from {period}: a median of {median}, and 95% within {slow}.",
    "応答時間。直近（{period}から）の中央値は{median}、95%値は{slow}です。",
  ],
  chartLatest: ["Latest: {period}", "直近：{period}"],
  chartScale: ["Scale: 0 to {top}", "目盛り：0〜{top}"],
  chartTable: ["Show as a table", "表で見る"],
  chartEmpty: [
    "No attempts are counted in this period. Counts are up to two minutes late.",
    "この期間に集計された試行はありません。集計は最大2分遅れます。",
  ],
  chartLost: [
    "Some counts may be missing, so these can be too low.",
    "集計の一部が欠けていて、実際より少ない可能性があります。",
  ],
  "chartNote.hour": [
    "Attempts by the hour, up to two minutes late.",
    "1時間ごとの試行。集計は最大2分遅れます。",
  ],
  "chartNote.day": [
    "Attempts by the day in UTC, up to two minutes late.",
    "1日（UTC）ごとの試行。集計は最大2分遅れます。",
  ],
};
