"""The invented field of the demo: each topic's planted trend, session headings and title words."""

from typing import NamedTuple


class DemoTopic(NamedTuple):
    trend: str
    headings: tuple[str, ...]
    subjects: tuple[str, ...]


def _topic(trend: str, headings: str, subjects: str) -> DemoTopic:
    return DemoTopic(trend, tuple(headings.split(", ")), tuple(subjects.split(", ")))


TOPICS = {
    "Graph Learning": _topic(
        "rising",
        "Graph Learning, Graph Neural Networks, Learning on Graphs",
        "Graph Neural Networks, Node Embeddings, Link Prediction, Graph Convolution, Node Classification, "
        "Heterogeneous Graph Learning, Graph Attention",
    ),
    "Privacy": _topic(
        "rising",
        "Privacy, Differential Privacy, Privacy and Anonymity",
        "Differential Privacy, Anonymization, Private Data Release, Privacy Budgets, Privacy Auditing, "
        "Local Privacy Mechanisms, Privacy-Preserving Analytics",
    ),
    "Cloud Computing": _topic(
        "rising",
        "Cloud Computing, Serverless and Cloud Systems, Cloud Services",
        "Serverless Functions, Cloud Autoscaling, Multi-Tenant Clouds, Container Scheduling, Cloud Pricing, "
        "Virtual Machine Placement, Cloud Provisioning",
    ),
    "Language Models": _topic(
        "emerging",
        "Language Models, Large Language Models, Language Models and Prompting",
        "Large Language Models, Prompt Tuning, In-Context Learning, Language Model Agents, "
        "Instruction Tuning, Hallucination in Language Models, Chain-of-Thought Prompting",
    ),
    "XML": _topic(
        "fading",
        "XML, XML Processing, XML and Semistructured Data",
        "XPath Evaluation, XQuery Compilation, XML Schemas, XML Twig Matching, XML Views, "
        "Semistructured XML Documents, XML Labelling",
    ),
    "Peer-to-Peer Systems": _topic(
        "fading",
        "Peer-to-Peer Systems, Peer-to-Peer Networks, Overlays and Peer-to-Peer",
        "Peer-to-Peer Overlays, Distributed Hash Tables, Peer Churn, Gossip among Peers, "
        "Peer-to-Peer File Sharing, Overlay Routing, Super-Peer Selection",
    ),
    "Sensor Networks": _topic(
        "fading",
        "Sensor Networks, Wireless Sensor Networks, Sensor Data",
        "Wireless Sensor Networks, Sensor Placement, Sensor Duty Cycling, In-Network Sensor Aggregation, "
        "Battery-Powered Sensors, Sensor Calibration, Sensor Coverage",
    ),
    "Query Optimization": _topic(
        "steady",
        "Query Optimization, Query Processing and Optimization, Query Planning",
        "Join Ordering, Cardinality Estimation, Query Plans, SQL Query Rewriting, Optimizer Cost Models, "
        "Adaptive Query Execution, Hash Joins",
    ),
    "Transactions": _topic(
        "steady",
        "Transactions, Transaction Processing, Transactions and Concurrency Control",
        "Concurrency Control, Snapshot Isolation, Two-Phase Commit, Serializable Transactions, "
        "Transaction Logging, Deadlock Detection, Transaction Recovery",
    ),
    "Recommender Systems": _topic(
        "steady",
        "Recommender Systems, Recommendation, Personalization and Recommendation",
        "Collaborative Filtering, Cold-Start Recommendation, Rating Prediction, Music Recommendation, "
        "Implicit User Feedback, Top-N Recommendation, Session-Based Recommenders",
    ),
    "Data Cleaning": _topic(
        "steady",
        "Data Cleaning, Data Integration and Cleaning, Data Quality and Cleaning",
        "Entity Resolution, Data Repair, Duplicate Detection, Schema Matching, Missing Value Imputation, "
        "Record Linkage, Dirty Data Profiling",
    ),
    "Spatial Data": _topic(
        "steady",
        "Spatial Data, Spatial and Trajectory Data, Spatial Databases",
        "GPS Trajectories, Road Networks, Spatial Indexes, Map Matching, Geospatial Range Search, "
        "Moving Objects, Route Planning",
    ),
}

OPENINGS = [
    "Efficient",
    "Scalable",
    "Robust",
    "Adaptive",
    "Practical",
    "Rethinking",
    "Towards Better",
    "Fast",
    "Incremental",
    "Understanding",
    "Revisiting",
    "Principled",
    "Lightweight",
    "Accurate",
    "Automatic",
    "Benchmarking",
    "Reliable",
    "Simple",
    "Optimal",
    "Explaining",
    "Improving",
    "Measuring",
    "Unified",
    "Flexible",
    "Approximate",
]
JOINTS = ("for", "with", "via", "and", "meets", "under", "through", "beyond")
ENDINGS = [
    "",
    " at Scale",
    " in Practice",
    " in the Wild",
    ": A Case Study",
    ": Theory and Practice",
    " with Guarantees",
    " Revisited",
    ": An Experimental Study",
    " Made Easy",
    ": A New Approach",
    ": Lessons Learned",
    " on a Budget",
    " from First Principles",
]
CATCH_ALL = "Short Papers"
