using IndexSim.Core.Settings;
using IndexSim.Studies.Catalogue;

namespace IndexSim.Studies.Settings;

/// <summary>A key that has no effect, and a clause that says why.</summary>
internal sealed record UnusedKey(Setting Setting, string Reason);

/// <summary>Finds the keys of some settings that have no effect, given the values of their other keys.</summary>
internal static class UnusedKeys
{
    public const string NoClock = "count mode has no clock";

    /// <summary>Each key once, with the most general reason.</summary>
    public static IEnumerable<UnusedKey> In(object settings, PolicyCatalogue policies, bool hasClock = true)
    {
        IConditionalSettings[] owners = [.. Setting.Owners(settings).OfType<IConditionalSettings>()];
        IEnumerable<string> timed = hasClock ? [] : owners.SelectMany(owner => owner.Timed());
        return Find(settings, owners.SelectMany(owner => owner.Unused()))
            .Concat(OfOtherPolicies(settings, policies))
            .Concat(Find(settings, [new UnusedSettings(NoClock, [.. timed])]))
            .DistinctBy(unused => unused.Setting);
    }

    private static IEnumerable<UnusedKey> Find(object settings, IEnumerable<UnusedSettings> declared) =>
        from unused in declared
        from setting in Setting.Of(settings.GetType())
        where unused.Properties.Contains(setting.PropertyName)
        select new UnusedKey(setting, unused.Reason);

    // The keys of the built-in policies stand beside their owner's, whichever of them is chosen.
    private static IEnumerable<UnusedKey> OfOtherPolicies(object settings, PolicyCatalogue policies)
    {
        Type type = settings.GetType();
        foreach (Setting choice in Setting.Of(type))
        {
            if (policies.ChosenBy(choice, settings) is not { } chosen)
            {
                continue;
            }

            IEnumerable<PolicyComponent> builtIn = policies.For(choice).Where(one => choice.Choices.Contains(one.Name));
            IEnumerable<string> used = choice.GetPolicy(settings) is null
                ? policies.Find(choice, chosen.Name)!.Keys
                : [];
            foreach (string key in builtIn.SelectMany(one => one.Keys).Except(used))
            {
                if (Setting.Find(type, key) is { } setting)
                {
                    yield return new UnusedKey(setting, $"the {chosen.Family} is {chosen.Name}");
                }
            }
        }
    }
}
