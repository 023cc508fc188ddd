using System.Reflection;
using IndexSim.Core;
using IndexSim.Core.Settings;
using IndexSim.Devices;
using IndexSim.Models;
using IndexSim.Models.Lsm.Compacting;
using IndexSim.Studies.Reading;

namespace IndexSim.Studies.Catalogue;

/// <summary>A policy that a scenario can name, with its settings at their defaults.</summary>
internal sealed record PolicyComponent(PolicySettings Defaults, string Description)
{
    public string Name => Defaults.Name;

    public Type SettingsType => Defaults.GetType();

    public IEnumerable<string> Keys => Setting.Of(SettingsType).Select(setting => setting.Key);
}

/// <summary>
/// The policies that scenarios can use. A name has to be unique only within its family, so both a log and a flash drive
/// have a <c>greedy</c>.
/// </summary>
internal sealed class PolicyCatalogue
{
    private PolicyCatalogue(IReadOnlyList<PolicyComponent> all) => All = all;

    public static PolicyCatalogue BuiltIn { get; } = new([.. FindBuiltIn()]);

    public IReadOnlyList<PolicyComponent> All { get; }

    /// <exception cref="ArgumentException">The policy's family has one of that name.</exception>
    public PolicyCatalogue With(PolicyComponent added)
    {
        PolicyComponent? namesake = All.FirstOrDefault(one =>
            one.Defaults.Family == added.Defaults.Family && Spelling.Same(one.Name, added.Name)
        );
        if (namesake is not null && !Yields(namesake))
        {
            throw new ArgumentException($"The name {added.Name} is taken by another {added.Defaults.Family}.");
        }

        return new PolicyCatalogue([.. All.Where(one => one != namesake), added]);
    }

    /// <summary>The policies that a setting can choose among. There are none unless it chooses a policy.</summary>
    public IEnumerable<PolicyComponent> For(Setting setting) =>
        setting.PolicyFamily is { } family ? All.Where(one => family.IsInstanceOfType(one.Defaults)) : [];

    public PolicyComponent? Find(Setting setting, string name)
    {
        string real = Synonyms.Resolve(name, For(setting).Select(one => one.Name));
        return For(setting).FirstOrDefault(one => Spelling.Same(one.Name, real));
    }

    /// <summary>The policy that a setting has chosen, by its short name or otherwise.</summary>
    public PolicySettings? ChosenBy(Setting setting, object settings) =>
        setting.PolicyFamily is null
            ? null
            : setting.GetPolicy(settings) ?? Find(setting, setting.Text(settings))?.Defaults;

    /// <summary>Every policy that an engine or a device uses.</summary>
    public IEnumerable<PolicySettings> ChosenIn(object settings) =>
        Setting.Of(settings.GetType()).Select(setting => ChosenBy(setting, settings)).OfType<PolicySettings>();

    // FIFO compaction was built in after plug-ins could be written, so a plug-in's own takes its place.
    private static bool Yields(PolicyComponent policy) =>
        policy is { Name: "fifo", Defaults: CompactionSettings } && BuiltIn.All.Contains(policy);

    // Built-in policies are internal, since a program selects them by an enum or by name.
    private static IEnumerable<PolicyComponent> FindBuiltIn() =>
        from assembly in new[] { typeof(Cache).Assembly, typeof(RawSettings).Assembly, typeof(FlashSettings).Assembly }
        from type in assembly.GetTypes()
        where type.IsSubclassOf(typeof(PolicySettings)) && type.IsDefined(typeof(ComponentAttribute), inherit: false)
        let description = type.GetCustomAttribute<ComponentAttribute>()!.Description
        let policy = new PolicyComponent((PolicySettings)Activator.CreateInstance(type)!, description)
        orderby policy.Defaults.Family, policy.Name
        select policy;
}
