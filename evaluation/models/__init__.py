from evaluation.models.evaluations import Evaluation, Protocol, Result, SenseHierarchy, SuiteScore

__all__ = ["Evaluation", "Protocol", "Result", "SenseHierarchy", "SuiteScore"]
