namespace IndexSim.Studies.Scenarios;

/// <summary>What an expected figure is for.</summary>
public enum ExpectationRole
{
    /// <summary>It has to hold in every case that it selects.</summary>
    Check,

    /// <summary>
    /// A real server gave it, so it has to hold until the scenario is made to differ from that server.
    /// </summary>
    Observed,

    /// <summary>It guides a fit, and does not have to hold.</summary>
    Clue,

    /// <summary>It was observed before the scenario was changed, and is only shown.</summary>
    Earlier,
}
