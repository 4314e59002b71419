// Bullet with no sleeping, driven as rigid.go describes. As its authors advise, equal
// bodies share a shape, and the pools hold every contact. The solver has its default
// settings, or with the argument "quick" those of Bullet's own BenchmarkDemo.
#include <btBulletDynamicsCommon.h>

#include <chrono>
#include <cmath>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

static btCollisionShape *makeShape(const std::string &kind, const std::vector<btScalar> &n) {
  if (kind == "ball") return new btSphereShape(n.at(0));
  if (kind == "cuboid") return new btBoxShape(btVector3(n.at(0), n.at(1), n.at(2)));
  if (kind == "capsule") return new btCapsuleShape(n.at(1), 2 * n.at(0));
  return new btConvexHullShape(n.data(), n.size() / 3, 3 * sizeof(btScalar));
}

// Shapes and bodies last as long as the process.
static btRigidBody *readBody(std::istream &words, bool dynamic) {
  btScalar x, y, z;
  std::string kind;
  words >> x >> y >> z >> kind;
  std::vector<btScalar> sizes;
  for (btScalar size; words >> size;) sizes.push_back(size);

  static std::map<std::pair<std::string, std::vector<btScalar>>, btCollisionShape *> shapes;
  btCollisionShape *&shape = shapes[{kind, sizes}];
  if (!shape) shape = makeShape(kind, sizes);
  btVector3 inertia(0, 0, 0);
  if (dynamic) shape->calculateLocalInertia(1, inertia);
  btRigidBody::btRigidBodyConstructionInfo info(dynamic ? 1 : 0, nullptr, shape, inertia);
  info.m_startWorldTransform.setOrigin(btVector3(x, y, z));
  info.m_friction = std::sqrt(0.5); // a pair's is the product
  auto *body = new btRigidBody(info);
  if (dynamic) body->setActivationState(DISABLE_DEACTIVATION);
  return body;
}

int main(int argc, char **argv) {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = pools.m_defaultMaxCollisionAlgorithmPoolSize = 80000;
  btDefaultCollisionConfiguration configuration(pools);
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
  world.setGravity(btVector3(0, -9.81, 0));
  if (argc > 1 && std::string(argv[1]) == "quick") {
    world.getSolverInfo().m_numIterations = 5;
    world.getSolverInfo().m_solverMode |= SOLVER_ENABLE_FRICTION_DIRECTION_CACHING;
  }
  std::vector<btRigidBody *> moving;

  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string verb;
    words >> verb;
    double answer = 0;
    if (verb == "fixed" || verb == "dynamic") {
      btRigidBody *body = readBody(words, verb == "dynamic");
      world.addRigidBody(body);
      if (verb == "dynamic") moving.push_back(body);
    } else if (verb == "step") {
      int steps = 0;
      words >> steps;
      auto began = std::chrono::steady_clock::now();
      for (; steps > 0; steps--) world.stepSimulation(1.0 / 120, 0);
      answer = std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count();
    } else if (verb == "height") {
      for (btRigidBody *body : moving) answer += body->getCenterOfMassPosition().y() / moving.size();
    } else {
      std::cerr << "bullet: unknown request: " << line << "\n";
      return 1;
    }
    std::cout << answer << std::endl;
  }
}
