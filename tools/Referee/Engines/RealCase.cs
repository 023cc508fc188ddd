using IndexSim.Core;
using IndexSim.Host;
using IndexSim.Studies.Reading;

namespace IndexSim.Referee.Engines;

/// <summary>What a real engine is started with.</summary>
/// <param name="Spec">The case, as the simulator gets it.</param>
/// <param name="Options">The engine's options, as the scenario wrote them.</param>
/// <param name="Folder">A new, empty folder, which is removed afterwards.</param>
/// <param name="Cancellation">To be checked in any wait.</param>
internal sealed record RealCase(CaseSpec Spec, Node Options, string Folder, CancellationToken Cancellation)
{
    /// <summary>Where the engine's monitoring output goes during the last phase, if it is wanted.</summary>
    public string? CaptureFolder { get; init; }

    /// <summary>The size of the engine's cache, which wins over one among the options.</summary>
    public long CacheBytes => Spec.Host.CacheFor(Spec.Engine, Spec.Data);

    /// <summary>Whether the engine runs by the wall clock, with its timers and background work left alone.</summary>
    public bool IsTimed => Spec.Mode == RunMode.Timed;

    /// <summary>The most connections that a server has to take: the clients, and a few of the referee's own.</summary>
    public int Connections => Spec.Phases.Max(phase => phase.Workload.Clients) + 20;

    /// <summary>What to throw for something that the real engine cannot be made to do.</summary>
    public static CaseStoppedException Unsupported(string reason) => new(Status.Unsupported, reason);
}
