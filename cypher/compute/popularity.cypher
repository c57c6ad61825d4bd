// Definition 4: each topic's papers and citations in every year, and its share of that year.
// The placement comes as a parameter, because ABOUT changes only when the new results are published.
CALL () {
  UNWIND $topics AS topic
  UNWIND topic.papers AS element
  MATCH (paper) WHERE elementId(paper) = element
  RETURN topic.id AS id, paper.year AS year,
         count(*) AS papers, count(paper.citations) AS counted, sum(paper.citations) AS citations
}
WITH year, collect({id: id, papers: papers, counted: counted, citations: citations}) AS cells,
     sum(papers) AS yearPapers, sum(counted) AS yearCounted, sum(citations) AS yearCitations
UNWIND $ids AS id
WITH *, coalesce([cell IN cells WHERE cell.id = id][0], {papers: 0, counted: 0, citations: 0}) AS cell
// Papers with no known count add up to unknown; only having no papers adds up to zero.
WITH *, CASE WHEN cell.counted > 0 OR (cell.papers = 0 AND yearCounted > 0) THEN cell.citations END AS citations
WITH *, CASE $measure WHEN 'papers' THEN cell.papers ELSE citations END AS score,
        CASE $measure WHEN 'papers' THEN yearPapers ELSE yearCitations END AS total
RETURN id AS topic_id, year, cell.papers AS papers, citations, score,
       CASE WHEN total > 0 THEN toFloat(score) / total END AS share,
       toFloat(cell.papers) / yearPapers AS paper_share
ORDER BY topic_id, year
