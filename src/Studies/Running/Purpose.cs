namespace IndexSim.Studies.Running;

/// <summary>What a study asks of its cases. A saved result names it as its <c>command</c>.</summary>
internal enum Purpose
{
    Run,
    Size,
    Forecast,
    Tune,
}
