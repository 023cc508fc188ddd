using System.Reflection;

namespace IndexSim.Core.Settings;

/// <summary>
/// The settings of a policy: a choice within an engine or a device, such as which page leaves a cache. Each family of
/// policies has an abstract record under this one, with the method that makes the policy. A scenario selects a policy
/// by the name in its <see cref="ComponentAttribute"/>.
/// </summary>
public abstract record PolicySettings : ICheckedSettings
{
    /// <summary>The name by which a scenario selects it.</summary>
    public string Name => GetType().GetCustomAttribute<ComponentAttribute>()?.Name ?? GetType().Name;

    /// <summary>What kind of policy it is, for messages, such as "cache policy".</summary>
    public abstract string Family { get; }

    /// <summary>The real engine or the closed form that its results have been compared with, if any.</summary>
    public virtual string? ComparedWith => null;

    /// <summary>
    /// The largest error in counts and throughput that its miniatures showed against full-size runs at scale 32, as a
    /// share. If the two were never compared it is null, and a miniature's result says so.
    /// </summary>
    public virtual double? MiniatureError => null;

    public virtual IEnumerable<SettingProblem> Check() => [];
}
