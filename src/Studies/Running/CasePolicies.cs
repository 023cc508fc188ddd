using IndexSim.Core.Settings;
using IndexSim.Host;
using IndexSim.Studies.Catalogue;

namespace IndexSim.Studies.Running;

internal static class CasePolicies
{
    /// <summary>The policies of a case's engine and devices.</summary>
    public static IEnumerable<PolicySettings> Policies(this CaseSpec spec)
    {
        object?[] owners = [spec.Engine, spec.Device, spec.Device.LogDevice];

        // A short name always stands for a built-in policy, and any other policy is there in the settings.
        return owners.OfType<object>().SelectMany(PolicyCatalogue.BuiltIn.ChosenIn);
    }
}
