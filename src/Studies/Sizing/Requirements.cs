using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Studies.Planning;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies;

/// <summary>What a candidate has to do. One that is left out is not checked.</summary>
public sealed record Requirements
{
    [Setting(
        "Operations that arrive each second. By default the workload's rate.",
        Min = 0.001,
        Max = 1e9,
        Kind = FigureKind.Rate
    )]
    public double? Rate { get; init; }

    [Setting("The time within which 99% of operations must finish, counted from their arrival.", Min = 1e-7)]
    public Duration? LatencyP99 { get; init; }

    [Setting(
        "How long the drives' rated endurance must last. "
            + "It is also the period of cost and growth, which is otherwise five years.",
        Min = 1,
        Kind = FigureKind.Lifetime
    )]
    public Duration? Life { get; init; }

    [Setting("The most of the device that may be in use, at the peak.", Unit.Share, Min = 0.001)]
    public double MaxFull { get; init; } = 1;

    [Setting("The most space that the engine may take for each live byte.", Unit.Number, Min = 0.001)]
    public double? MaxSpaceAmp { get; init; }

    [Setting(
        "How much the rows grow each year. Candidates are tried on the most data and the highest rate of the period.",
        Unit.Number,
        Max = 10,
        Kind = FigureKind.YearlyGrowth
    )]
    public double Growth { get; init; }

    [Setting("How much the rate grows each year.", Unit.Number, Max = 10, Kind = FigureKind.YearlyGrowth)]
    public double RateGrowth { get; init; }

    [Setting("The rows or the rate at stated times. The yearly growth goes on from the last of them.")]
    public IReadOnlyList<Milestone> Plan { get; init; } = [];

    [Setting("The month that counts as now, such as \"2027-01\". With it, a plan and a forecast can have dates.")]
    public string? Start { get; init; }

    public Duration Period => Life ?? Duration.Year * 5;

    /// <summary>The rows at the end of the period, for each row at its start, if there is no plan.</summary>
    public double TotalGrowth => Math.Pow(1 + Growth, Period / Duration.Year);
}

/// <summary>What the server costs over the period, in the same currency as the devices' prices.</summary>
public sealed record Prices
{
    [Setting("The currency of every price in the scenario. A price with a sign or a code, such as \"€620\", sets it.")]
    public string Currency { get; init; } = Money.UsualCurrency;

    [Setting("A GiB of host.memory, or of the cache if no memory is stated.", Unit.Number, Kind = FigureKind.Money)]
    public double MemoryPerGiB { get; init; }

    [Setting("A processor core.", Unit.Number, Kind = FigureKind.Money)]
    public double Core { get; init; }

    [Setting("The rest of the server.", Unit.Number, Kind = FigureKind.Money)]
    public double Server { get; init; }

    [Setting("In an upgrade, the work of moving to another engine.", Unit.Number, Kind = FigureKind.Money)]
    public double EngineChange { get; init; }
}
