"""The usual alternative to the whole job: BERTopic with topics over time, then statsforecast. Stores nothing.

python -m benchmarks.peer_job PAPERS.csv TOPICS
"""

import sys

import pandas as pd
from bertopic import BERTopic
from statsforecast import StatsForecast
from statsforecast.models import AutoETS

if __name__ == "__main__":
    papers = pd.read_csv(sys.argv[1])
    titles, years = papers.title.tolist(), papers.year.tolist()
    model = BERTopic(nr_topics=int(sys.argv[2]) + 1)  # one is for outliers
    model.fit(titles)
    counts = model.topics_over_time(titles, years).pivot(
        index="Timestamp", columns="Topic", values="Frequency"
    )
    series = counts.fillna(0).stack().rename_axis(["ds", "unique_id"]).reset_index(name="y")
    print(StatsForecast([AutoETS()], freq=1).forecast(df=series, h=3, level=[80]))
